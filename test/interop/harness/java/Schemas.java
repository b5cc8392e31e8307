import com.google.gson.Gson;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.Descriptor;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.EnumDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.EnumValueDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.FieldDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.FileDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.MethodDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.ServiceDescriptor;

/** {@code Schemas JAR_DIR} prints every message, enum and RPC protocol in Hadoop's jars as JSON. */
public final class Schemas {
  record Field(
      String name,
      int number,
      String type,
      String label,
      boolean packed,
      Object defaultValue,
      boolean declaresDefault) {}

  record Method(String request, String response) {}

  private final Map<String, List<Field>> messages = new TreeMap<>();
  private final Map<String, Map<String, Integer>> enums = new TreeMap<>();
  private final Map<String, Map<String, Method>> protocols = new TreeMap<>();

  public static void main(String[] args) throws Exception {
    Schemas schemas = new Schemas();
    for (String name : topLevelClasses(new File(args[0]))) {
      // It needs protobuf 2.5, which Hadoop no longer brings. Its successor has the same messages.
      if (name.endsWith(".ProtobufRpcEngineProtos")) continue;
      if (name.endsWith("PB")) schemas.addProtocol(load(name));
      else if (name.matches(".*\\.(proto|protobuf)\\..*|.*Protos?")) schemas.addFile(load(name));
    }
    System.out.println(new Gson().toJson(schemas));
  }

  private static List<String> topLevelClasses(File jarDir) throws IOException {
    List<String> names = new ArrayList<>();
    for (File file : jarDir.listFiles((dir, name) -> name.matches("hadoop-(?!shaded).*\\.jar"))) {
      try (JarFile jar = new JarFile(file)) {
        jar.stream()
            .map(JarEntry::getName)
            .filter(name -> name.matches("[\\w/]+\\.class"))
            .forEach(name -> names.add(name.replace(".class", "").replace('/', '.')));
      }
    }
    return names;
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, Schemas.class.getClassLoader());
  }

  /** The descriptor of a class that protoc wrote, or null for any other class. */
  private static Object descriptorOf(Class<?> type) throws ReflectiveOperationException {
    try {
      return type.getMethod("getDescriptor").invoke(null);
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  /** A protocol's name on the wire comes from the Java interface that extends the generated service. */
  private void addProtocol(Class<?> type) throws ReflectiveOperationException {
    for (Class<?> parent : type.getInterfaces()) {
      if (!parent.getSimpleName().equals("BlockingInterface")) continue;
      if (!(descriptorOf(parent.getEnclosingClass()) instanceof ServiceDescriptor service)) continue;
      Map<String, Method> methods = new TreeMap<>();
      for (MethodDescriptor method : service.getMethods()) {
        methods.put(
            method.getName(),
            new Method(method.getInputType().getFullName(), method.getOutputType().getFullName()));
      }
      protocols.put(RPC.getProtocolName(type), methods);
    }
  }

  private void addFile(Class<?> type) throws ReflectiveOperationException {
    if (descriptorOf(type) instanceof FileDescriptor file) {
      file.getMessageTypes().forEach(this::addMessage);
      file.getEnumTypes().forEach(this::addEnum);
    }
  }

  private void addMessage(Descriptor message) {
    messages.put(message.getFullName(), message.getFields().stream().map(Schemas::describe).toList());
    message.getNestedTypes().forEach(this::addMessage);
    message.getEnumTypes().forEach(this::addEnum);
  }

  private void addEnum(EnumDescriptor type) {
    Map<String, Integer> values = new TreeMap<>();
    type.getValues().forEach(value -> values.put(value.getName(), value.getNumber()));
    enums.put(type.getFullName(), values);
  }

  private static Field describe(FieldDescriptor field) {
    String type =
        switch (field.getType()) {
          case MESSAGE -> field.getMessageType().getFullName();
          case ENUM -> field.getEnumType().getFullName();
          default -> field.getType().name().toLowerCase(Locale.ROOT);
        };
    String label = field.isRepeated() ? "repeated" : field.isRequired() ? "required" : "optional";
    return new Field(
        field.getName(),
        field.getNumber(),
        type,
        label,
        field.isPacked(),
        defaultOf(field),
        field.hasDefaultValue());
  }

  /** What an absent field reads as, whether or not its schema declares that. */
  private static Object defaultOf(FieldDescriptor field) {
    if (field.isRepeated() || field.getType() == FieldDescriptor.Type.MESSAGE) return null;
    Object value = field.getDefaultValue();
    if (value instanceof EnumValueDescriptor constant) return constant.getName();
    return value instanceof ByteString bytes ? bytes.toStringUtf8() : value;
  }
}
