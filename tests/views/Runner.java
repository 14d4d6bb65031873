import com.sun.tools.javac.api.JavacTool;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.JCDiagnostic;
import com.sun.tools.javac.util.Log;
import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.StandardJavaFileManager;

/**
 * Runs a command for each line of its input, with tabs between the words, and answers each with a line.
 * All that a command prints goes to the file LOG.
 *
 * <pre>
 * scalac LOG JARS    SOURCES CLASSES
 * javac  LOG LIBRARY SOURCES CLASSES
 * run    LOG JARS    MAIN    CLASSES
 * </pre>
 */
public class Runner {
  /** Scala has no checked exceptions, and nor has the JVM. */
  static final Set<String> CHECKED_EXCEPTIONS = Set.of("compiler.err.unreported.exception.need.to.catch.or.throw",
      "compiler.err.except.never.thrown.in.try");
  static final Map<String, ClassLoader> releases = new HashMap<>();

  public static void main(String[] args) throws Exception {
    PrintStream answers = System.out;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setOut(new PrintStream(log, true, StandardCharsets.UTF_8));
    System.setErr(System.out);
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = commands.readLine()) != null; log.reset()) {
      String[] words = line.split("\t");
      boolean succeeded = execute(words[0], words[2], words[3], words[4]);
      Files.write(Path.of(words[1]), log.toByteArray());
      answers.println(succeeded);
    }
  }

  static boolean execute(String command, String jars, String input, String classes) throws Exception {
    if (!releases.containsKey(jars)) releases.put(jars, loader(files(jars, ".jar"), ClassLoader.getPlatformClassLoader()));
    String library = files(jars, ".jar").stream().filter(jar -> jar.contains("scala-library")).findAny().orElse(jars);
    List<String> options = List.of("-nowarn", "-encoding", "UTF-8", "-classpath", library, "-d", classes);
    try {
      return switch (command) {
        case "scalac" -> scalac(releases.get(jars), options, files(input, ".scala"));
        case "javac" -> javac(options, files(input, ".java"));
        default -> run(loader(List.of(classes), releases.get(jars)), input);
      };
    } catch (InvocationTargetException failure) {
      failure.getCause().printStackTrace();
    } catch (Exception | LinkageError failure) {
      failure.printStackTrace();
    }
    return false;
  }

  static boolean scalac(ClassLoader scala, List<String> options, List<String> sources) throws Exception {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(sources);
    boolean isScala3 = scala.getResource("dotty/tools/dotc/Main.class") != null;
    // The programs are written in Scala 2.
    if (isScala3) arguments.add("-source:3.0-migration");
    var process = scala.loadClass(isScala3 ? "dotty.tools.dotc.Main" : "scala.tools.nsc.Main").getMethod("process", String[].class);
    Object result = process.invoke(null, (Object) arguments.toArray(String[]::new));
    return isScala3 ? result.getClass().getMethod("hasErrors").invoke(result).equals(false) : result.equals(true);
  }

  static boolean javac(List<String> options, List<String> sources) throws IOException {
    Context context = new Context();
    context.put(Log.logKey, (Context.Factory<Log>) it -> new Log(it) {
      @Override public void report(JCDiagnostic diagnostic) {
        if (!CHECKED_EXCEPTIONS.contains(diagnostic.getCode())) super.report(diagnostic);
      }
    });
    try (StandardJavaFileManager files = JavacTool.create().getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      return JavacTool.create().getTask(null, files, null, options, null, files.getJavaFileObjectsFromStrings(sources), context).call();
    }
  }

  static boolean run(ClassLoader loader, String main) throws Exception {
    loader.loadClass(main).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    return true;
  }

  static ClassLoader loader(List<String> paths, ClassLoader parent) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String path : paths) urls.add(Path.of(path).toUri().toURL());
    return new URLClassLoader(urls.toArray(URL[]::new), parent);
  }

  static List<String> files(String root, String suffix) throws IOException {
    try (var paths = Files.walk(Path.of(root))) {
      return paths.map(Path::toString).filter(path -> path.endsWith(suffix)).sorted().toList();
    }
  }
}
