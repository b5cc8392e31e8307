import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * Reads one batch a line, {@code ID URL creates|stats FOLDER FILES MILLISECONDS THREADS}, and answers each
 * with "done ID OPERATIONS". For that long, a batch goes round the files FOLDER/0 to FOLDER/FILES-1.
 */
public final class MetadataLoad {
  private interface Operation {
    void run(Path path) throws IOException;
  }

  public static void main(String[] args) throws Exception {
    HdfsConfiguration conf = new HdfsConfiguration();
    ExecutorService pool = Executors.newCachedThreadPool();
    for (Scanner words = new Scanner(System.in, UTF_8); words.hasNext(); ) {
      String id = words.next();
      FileSystem fs = FileSystem.get(URI.create(words.next()), conf);
      Operation operation =
          words.next().equals("creates") ? path -> fs.create(path).close() : fs::getFileStatus;
      String folder = words.next();
      int files = words.nextInt();
      long endNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(words.nextInt());
      int threads = words.nextInt();

      AtomicInteger next = new AtomicInteger();
      Callable<Void> worker =
          () -> {
            do operation.run(new Path(folder + "/" + next.getAndIncrement() % files));
            while (System.nanoTime() - endNanos < 0);
            return null;
          };
      List<Future<Void>> workers = new ArrayList<>();
      while (workers.size() < threads) workers.add(pool.submit(worker));
      for (Future<Void> running : workers) running.get();
      System.out.println("done " + id + " " + next.get());
    }
    pool.shutdown();
  }
}
