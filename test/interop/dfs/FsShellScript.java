import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ToolRunner;

/**
 * {@code FsShellScript STEPS.json FOLDER} writes samples of the formats that -text reads into the
 * folder. Then it runs the steps through FsShell, and prints their outcomes as JSON.
 */
public final class FsShellScript {
  private static final class Step {
    String user;
    String[] args;
    String input;
  }

  private static final String AVRO_SCHEMA =
      """
      {"type": "record", "name": "Row", "namespace": "a.b", "fields": [
        {"name": "id", "type": "long"}, {"name": "d", "type": "double"}, {"name": "f", "type": "float"},
        {"name": "s", "type": ["null", "string"]}, {"name": "raw", "type": "bytes"},
        {"name": "m", "type": {"type": "map", "values": {"type": "array", "items": "int"}}},
        {"name": "e", "type": ["boolean", {"type": "enum", "name": "E", "symbols": ["X", "Y"]}]}]}""";
  private static final List<String> AVRO_ROWS =
      List.of(
          "{'id':9223372036854775807,'d':1,'f':0.1,'s':null,'raw':'a','m':{},'e':{'a.b.E':'Y'}}",
          "{'id':-1,'d':1e10,'f':2,'s':{'string':'\\u00e9\\n'},'raw':'\\u00ff','m':{'k':[1,2]},"
              + "'e':{'boolean':true}}");

  public static void main(String[] args) throws Exception {
    writeSamples(new File(args[1]));
    Gson json = new Gson();
    PrintStream console = System.out;
    Map<String, UserGroupInformation> users = new HashMap<>();
    List<Map<String, Object>> outcomes = new ArrayList<>();
    for (Step step : json.fromJson(Files.readString(new File(args[0]).toPath()), Step[].class)) {
      PrivilegedExceptionAction<Map<String, Object>> action = () -> run(step);
      outcomes.add(users.computeIfAbsent(step.user, UserGroupInformation::createRemoteUser).doAs(action));
    }
    console.writeBytes(json.toJson(outcomes).getBytes(UTF_8));
    console.flush();
    System.exit(0);
  }

  private static Map<String, Object> run(Step step) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setIn(new ByteArrayInputStream(step.input.getBytes(UTF_8)));
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    Configuration conf = new Configuration();
    // A cached file system would keep the settings of an earlier step.
    conf.setBoolean("fs.hdfs.impl.disable.cache", List.of(step.args).contains("-D"));
    FileSystem.getLocal(conf).setWriteChecksum(true);
    int status = ToolRunner.run(conf, new FsShell(), step.args);
    return Map.of("exitCode", status & 0xff, "stdout", out.toString(UTF_8), "stderr", err.toString(UTF_8));
  }

  private static void writeSamples(File folder) throws Exception {
    folder.mkdirs();
    CompressionCodecFactory codecs = new CompressionCodecFactory(new Configuration());
    for (String name : List.of("default", "gzip", "bzip2", "snappy")) {
      CompressionCodec codec = codecs.getCodecByName(name);
      File file = new File(folder, "lines" + codec.getDefaultExtension());
      try (OutputStream out = codec.createOutputStream(Files.newOutputStream(file.toPath()))) {
        for (int line = 0; line < 50; line++) out.write(("line " + line + "\n").getBytes(UTF_8));
      }
      // Without Hadoop's native library, a SequenceFile cannot be written with gzip.
      if (name.equals("gzip")) continue;
      for (CompressionType type : List.of(CompressionType.RECORD, CompressionType.BLOCK)) {
        writeSequence(new File(folder, name + type + ".seq"), type, codec, new LongWritable(-5), new Text("\u00e9"));
      }
    }
    Writable[] values = {
      new IntWritable(-7), new VLongWritable(-1L << 40), new VIntWritable(300), new BooleanWritable(true),
      new DoubleWritable(1e-5), new FloatWritable(0.1f), new ShortWritable((short) 3), new ByteWritable((byte) -2),
      new BytesWritable(new byte[] {1, -1}), NullWritable.get(),
    };
    for (Writable value : values) {
      File file = new File(folder, value.getClass().getSimpleName() + ".seq");
      writeSequence(file, CompressionType.NONE, null, new Text("key"), value);
    }
    for (String codec : List.of("null", "deflate", "snappy")) writeAvro(new File(folder, codec + ".avro"), codec);
  }

  private static void writeSequence(
      File file, CompressionType type, CompressionCodec codec, Writable key, Writable value) throws Exception {
    try (Writer writer =
        SequenceFile.createWriter(
            new Configuration(),
            Writer.file(new Path(file.toURI())),
            Writer.keyClass(key.getClass()),
            Writer.valueClass(value.getClass()),
            Writer.compression(type, codec))) {
      for (int count = 0; count < 3; count++) {
        writer.append(key, value);
        if (count == 1) writer.sync();
      }
    }
  }

  private static void writeAvro(File file, String codec) throws Exception {
    Schema schema = new Schema.Parser().parse(AVRO_SCHEMA);
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.fromString(codec)).create(schema, file);
      for (String row : AVRO_ROWS) {
        var decoder = DecoderFactory.get().jsonDecoder(schema, row.replace('\'', '"'));
        writer.append(new GenericDatumReader<>(schema).read(null, decoder));
      }
    }
  }
}
