import java.io.{BufferedReader, InputStreamReader, PrintStream}

/** Runs the compiler whose main class it is given, once for each request, until its input ends.
  *
  * A request is a log file's path and the compiler's arguments, a line each, and then an empty line. The answer is a line
  * that says whether it compiled. This is written for every release from 2.12 on, so that a JVM without javac will do.
  */
object Resident {
  def main(arguments: Array[String]): Unit = {
    val compile = Class.forName(arguments(0)).getMethod("process", classOf[Array[String]])
    val requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"))
    val answers = System.out
    for (logFile <- Iterator.continually(requests.readLine()).takeWhile(_ != null)) {
      val options = Iterator.continually(requests.readLine()).takeWhile(_.nonEmpty).toArray
      val log = new PrintStream(logFile, "UTF-8")
      System.setOut(log)
      System.setErr(log)
      val compiled =
        try Console.withOut(log)(Console.withErr(log)(succeeded(compile.invoke(null, options))))
        catch { case crash: Throwable => log.println("scalac crashed: " + crash.getCause); false }
      log.close()
      answers.println(if (compiled) "mdbook-scala: compiled" else "mdbook-scala: failed")
      answers.flush()
    }
  }

  /** Scala 2 answers with a Boolean, and Scala 3 with its reporter. */
  private def succeeded(result: AnyRef): Boolean = result match {
    case compiled: java.lang.Boolean => compiled.booleanValue
    case reporter => reporter.getClass.getMethod("hasErrors").invoke(reporter) == java.lang.Boolean.FALSE
  }
}
