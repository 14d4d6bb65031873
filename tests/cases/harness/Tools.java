import java.io.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.spi.ToolProvider;

/** Usage: (compile | link) (JARS CASES)..., where CASES holds a folder for each case. */
public class Tools {
  static final PrintStream report = System.out, errors = System.err;
  static final ToolProvider javap = ToolProvider.findFirst("javap").get();
  static final ByteArrayOutputStream captured = new ByteArrayOutputStream();

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> failure.printStackTrace(errors));
    System.setOut(new PrintStream(captured, true, StandardCharsets.UTF_8));
    System.setErr(System.out);
    for (int i = 1; i < args.length; i += 2) {
      List<Path> jars = files(Path.of(args[i]), ".jar");
      Path library = jars.stream().filter(jar -> jar.getFileName().toString().startsWith("scala-library")).findAny().get();
      ClassLoader scala = loader(jars, ClassLoader.getPlatformClassLoader());
      for (File folder : new File(args[i + 1]).listFiles()) {
        if (args[0].equals("compile")) compile(scala, library, folder.toPath());
        else link(scala, folder.toPath());
      }
    }
  }

  static void compile(ClassLoader scala, Path library, Path folder) throws Exception {
    String options = String.join("\n", "-nowarn", "-classpath", library.toString(), "-d", folder.toString(),
      Files.readString(folder.resolve("options")) + folder.resolve("Unit.scala"));
    captured.reset();
    boolean isScala3 = scala.getResource("dotty/tools/dotc/Main.class") != null;
    Class<?> main = scala.loadClass(isScala3 ? "dotty.tools.dotc.Main" : "scala.tools.nsc.Main");
    Object result = main.getMethod("process", String[].class).invoke(null, (Object) options.split("\n"));
    Files.write(folder.resolve("output"), captured.toByteArray());
    if (isScala3 ? result.getClass().getMethod("hasErrors").invoke(result).equals(true) : result.equals(false)) return;
    try (var text = new PrintWriter(Files.newBufferedWriter(folder.resolve("javap")))) {
      for (Path file : files(folder, ".class")) javap.run(text, text, "-p", "-c", "-s", file.toString());
    }
  }

  /** Linking a class runs the verifier, and none of the class's code. */
  static void link(ClassLoader scala, Path folder) throws Exception {
    ClassLoader loader = loader(List.of(folder), scala);
    for (String name : Files.readAllLines(folder.resolve("classes"))) {
      try {
        loader.loadClass(name).getDeclaredConstructors();
      } catch (LinkageError error) {
        report.printf("%s on %s: %s%n", Files.readString(folder.resolve("name")), folder.getParent().getFileName(), error);
      }
    }
  }

  static ClassLoader loader(List<Path> paths, ClassLoader parent) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path path : paths) urls.add(path.toUri().toURL());
    return new URLClassLoader(urls.toArray(URL[]::new), parent);
  }

  static List<Path> files(Path root, String suffix) throws IOException {
    try (var paths = Files.walk(root)) {
      return paths.filter(path -> path.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
