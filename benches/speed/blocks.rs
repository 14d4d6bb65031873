//! Generates dense blocks: eight lines or so of implicits, collections and case classes, each a whole file.

const SHAPES: [&str; 6] = [
    r#"case class Order#(id: Int, item: String, amount: @T)
object Orders# {
  val all = @C(Order#(#, "tea", @V), Order#(2, "jam", @V))
  def byItem = all.groupBy(_.item).map { case (item, orders) => item -> orders.size }
  def newest = all.sortBy(order => -order.id).headOption.map(_.amount).getOrElse(@V)
  def report = for (order <- all if order.id > 1) yield s"${order.item}: ${order.amount}"
}"#,
    r#"trait Show#[A] { def show(a: A): String }
object Show# {
  implicit val plain: Show#[@T] = new Show#[@T] { def show(a: @T) = a.toString }
  implicit def many[A](implicit each: Show#[A]): Show#[@C[A]] = as => as.map(each.show).mkString(", ")
  implicit class Ops[A](a: A) { def shown(implicit it: Show#[A]) = it.show(a) }
  val text = @C(@C(@V), @C(@V, @V)).shown
}"#,
    r#"sealed trait Tree#[+A] {
  def fold[B](zero: B)(f: (B, A, B) => B): B = this match {
    case Leaf# => zero
    case Node#(left, value, right) => f(left.fold(zero)(f), value, right.fold(zero)(f))
  }
}
case object Leaf# extends Tree#[Nothing]
case class Node#[A](left: Tree#[A], value: A, right: Tree#[A]) extends Tree#[A]
object Trees# { val values = Node#(Leaf#, @V, Leaf#).fold(@C.empty[@T])((a, x, b) => (a :+ x) ++ b) }"#,
    r#"trait Counter# { protected var count = 0; lazy val label = "counter " + count }
class Tally#(values: @C[@T]) extends Counter# {
  def run(): Map[@T, Int] = {
    val seen = scala.collection.mutable.Map.empty[@T, Int]
    for (i <- 0 until #; value <- values) { count += i; seen(value) = seen.getOrElse(value, 0) + 1 }
    seen.toMap
  }
}"#,
    r#"final case class User#(name: String, age: Int, tag: Option[@T] = None)
object User# {
  implicit val ordering: Ordering[User#] = Ordering.by(user => (user.age, user.name))
  def parse(text: String): Either[String, User#] = text.split(",").toList match {
    case name :: age :: Nil if age.forall(_.isDigit) => Right(User#(name, age.toInt))
    case _ => Left(s"bad: $text")
  }
  def oldest(lines: @C[String]) = lines.map(parse).collect { case Right(user) => user.copy(tag = Some(@V)) }.max
}"#,
    r#"import scala.util.Try
case class Step#[S, A](run: S => (S, A)) {
  def map[B](f: A => B): Step#[S, B] = flatMap(a => Step#(s => (s, f(a))))
  def flatMap[B](f: A => Step#[S, B]): Step#[S, B] = Step# { s => val (next, a) = run(s); f(a).run(next) }
}
object Steps# {
  val pop = Step#[@C[@T], @T](stack => (stack.tail, stack.head))
  val pair = Try((for (a <- pop; b <- pop) yield (a, b)).run(@C(@V, @V))).toOption
}"#,
];

const TYPES: [(&str, &str); 5] =
    [("Int", "#"), ("Long", "#L"), ("String", "\"v#\""), ("Double", "#.5"), ("Boolean", "true")];
const COLLECTIONS: [&str; 3] = ["List", "Vector", "Seq"];

/// No two are the same.
pub fn block(index: usize) -> String {
    let (ty, value) = TYPES[index % TYPES.len()];
    let collection = COLLECTIONS[index / SHAPES.len() % COLLECTIONS.len()];
    let shape = SHAPES[index % SHAPES.len()];
    shape.replace("@T", ty).replace("@V", value).replace("@C", collection).replace('#', &index.to_string())
}

pub fn chapters(count: usize, blocks_each: usize) -> Vec<String> {
    (0..count)
        .map(|chapter| (0..blocks_each).map(|index| fenced(&block(chapter * blocks_each + index))).collect())
        .collect()
}

/// One chapter with one class.
pub fn wide_class(members: usize) -> Vec<String> {
    let member = |n| format!("  def m{n}(xs: List[Int]) = xs.filter(_ > {n}).map(x => s\"$x\").headOption\n");
    vec![fenced(&format!("class Wide {{\n{}}}", (0..members).map(member).collect::<String>()))]
}

fn fenced(code: &str) -> String {
    format!("Some prose.\n\n```scala\n{code}\n```\n\n")
}
