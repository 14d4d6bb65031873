//! Random methods of nested control flow, in which every condition and operand leaves a trace.

const METHODS: usize = 4;
const DEPTH: u32 = 4;

/// Each `E` stands for an `Int`, `C` for a condition, `S` for a statement, and `#` for a fresh number.
/// `fuel` bounds all loops and calls. The first forms of each kind hold no others.
const EXPRESSIONS: (usize, &[&str]) = (
    6,
    &[
        "x",
        "v",
        "2",
        "t(#, y)",
        "t(#, v)",
        "state",
        "(E + E)",
        "(E - E * E)",
        "(E / (E % 3))",
        "t(#, E)",
        "Array(E, E).sum",
        "{ S; E }",
        "{ v += 1; v }",
        "(if (C) E else E)",
        "(if (b(#, C)) return E else E)",
        "(if (b(#, C)) throw new IllegalStateException else E)",
        "(E % 4 match { case 0 => E; case 1 | 2 => E; case _ => E })",
        "(E match { case n if C => n + E; case 1 => E; case _ => E })",
        "(pick(E) match { case Some(n: Int) if C => n; case \"a\" | None => E; case h :: _ => E; case _ => E })",
        "(\"ab\".take(E % 3) match { case \"\" => E; case \"a\" => E })",
        "(try E catch { case _: ArithmeticException => E })",
        "(try E catch { case _: IllegalStateException if C => E; case _: MatchError => E } finally S)",
        "(try E finally S)",
        "lock.synchronized { E }",
    ],
);

const CONDITIONS: (usize, &[&str]) = (
    4,
    &[
        "b(#, x > y)",
        "v % 2 == 0",
        "b(#, v < 3)",
        "x != 1",
        "(C && C)",
        "(C || C)",
        "!(C)",
        "(E < E)",
        "(E == E)",
        "(C ^ C)",
        "b(#, C)",
        "{ S; C }",
        "(pick(E) == pick(E))",
        "(ratio(E) < ratio(E))",
        "(ratio(E) >= 0.5)",
        "(E.toLong > 2L)",
        "(if (C) C else C)",
        "(E % 3 match { case 0 => C; case _ => C })",
    ],
);

const STATEMENTS: (usize, &[&str]) = (
    3,
    &[
        "say(#)",
        "v += 1",
        "state += t(#, v)",
        "v = E",
        "say(E)",
        "{ S; S }",
        "{ S; S; S }",
        "{ val w = E; S; say(w) }",
        "{ if (C) S }",
        "{ if (C) S else S }",
        "{ if (C) return E }",
        "{ if (C) throw new IllegalStateException }",
        "{ while (more && C) S }",
        "{ while ({ S; more }) S }",
        "{ do S while (C && more) }",
        "{ try S catch { case _: ArithmeticException => S; case _: IllegalStateException => S } }",
        "{ try S finally S }",
        "{ try S catch { case _: RuntimeException => S } finally S }",
        "(E % 5 match { case 0 => S; case 3 => S; case 1 if C => S; case _ => () })",
        "(pick(E) match { case Some(_) => try S catch { case _: Exception => S }; case None if C => S; case _ => S })",
        "lock.synchronized { S }",
    ],
);

const SUPPORT: &str = "var fuel, state = 0
val lock = new Object
def more = { fuel -= 1; fuel > 0 }
def ratio(n: Int): Double = (n % 2).toDouble / (n % 3)
def pick(n: Int): Any = n % 5 match { case 0 => None; case 1 => Some(n); case 2 => \"a\"; case 3 => List(n); case _ => null }
def each(f: (Int, Int) => Int) = for (x <- 0 to 3; y <- 0 to 2) show { fuel = 12; state = 0; f(x, y) }
";

/// A program in the form of `programs.txt`.
pub fn program(seed: u64) -> String {
    let mut generator = Generator { random: fastrand::Rng::with_seed(seed), tags: 0 };
    let methods = (0..METHODS).map(|number| {
        let ending = if number % 2 == 0 { "E" } else { "if (more && C) $(E, v) else E" };
        let body = generator.fill(&format!("var v = x + y;\nS;\n{ending}"), DEPTH).replace('$', &format!("f{number}"));
        format!("def f{number}(x: Int, y: Int): Int = {{\n{body}\n}}\n> each(f{number})\n")
    });
    SUPPORT.to_owned() + &methods.collect::<String>()
}

struct Generator {
    random: fastrand::Rng,
    tags: u32,
}

impl Generator {
    fn fill(&mut self, form: &str, depth: u32) -> String {
        let words = form.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '#');
        let filled = words.map(|piece| {
            let (word, rest) =
                piece.split_at(piece.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '#').len());
            let word = match word {
                "E" => self.choose(EXPRESSIONS, depth),
                "C" => self.choose(CONDITIONS, depth),
                "S" => self.choose(STATEMENTS, depth),
                "#" => {
                    self.tags += 1;
                    self.tags.to_string()
                }
                _ => word.to_owned(),
            };
            word + rest
        });
        filled.collect()
    }

    fn choose(&mut self, (leaves, forms): (usize, &[&str]), depth: u32) -> String {
        let is_leaf = self.random.u32(..DEPTH) >= depth;
        let form = forms[self.random.usize(if is_leaf { 0..leaves } else { leaves..forms.len() })];
        // Some parts go on lines of their own, since the view takes the source's lines into account.
        let form =
            if self.random.bool() { form.replace("=> ", "=>\n").replace("else ", "else\n") } else { form.into() };
        self.fill(&form, depth.saturating_sub(1))
    }
}
