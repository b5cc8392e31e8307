import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import sun.misc.Signal;

/**
 * {@code Tether PARENT_PID MAIN_CLASS ARGS...} runs a main class as it is, but ends the JVM and all
 * its descendants at once when the parent is gone, or on SIGTERM.
 */
public final class Tether {
  private static final long CHECK_INTERVAL_MS = 200;

  public static void main(String[] args) {
    long parentPid = Long.parseLong(args[0]);
    Thread watcher = new Thread(() -> watch(parentPid), "tether");
    watcher.setDaemon(true);
    watcher.start();
    Signal.handle(new Signal("TERM"), signal -> die());

    try {
      Object mainArgs = Arrays.copyOfRange(args, 2, args.length);
      Class.forName(args[1]).getMethod("main", String[].class).invoke(null, mainArgs);
    } catch (ReflectiveOperationException e) {
      // Threads that main started before it threw would keep the JVM alive, and the test waiting.
      (e instanceof InvocationTargetException ? e.getCause() : e).printStackTrace();
      die();
    }
  }

  /** Asks who the parent is, not whether it lives: a killed process counts as alive until it is reaped. */
  private static void watch(long parentPid) {
    while (ProcessHandle.current().parent().filter(parent -> parent.pid() == parentPid).isPresent()) {
      try {
        Thread.sleep(CHECK_INTERVAL_MS);
      } catch (InterruptedException e) {
        break;
      }
    }
    die();
  }

  private static void die() {
    List<ProcessHandle> descendants = ProcessHandle.current().descendants().toList();
    descendants.forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(1);
  }
}
