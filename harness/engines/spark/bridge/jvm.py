"""Reading Scala values through py4j, and the bridge's own classes in the JVM."""

from pathlib import Path

SEPARATOR = "\x1f\x1e"
# Each may use those before it.
JAVA_CLASSES = ["Scala", "Printer", "PlanReader", "Counters", "Tracer", "ClockPinner"]


def items(sequence):
    return [sequence.apply(index) for index in range(sequence.size())]


def texts(collection):
    """Each item as Spark prints it, in one call."""
    joined = collection.mkString(SEPARATOR)
    return joined.split(SEPARATOR) if joined else []


def optional(option):
    return option.get() if option.isDefined() else None


def class_name(value):
    return value.getClass().getSimpleName()


def known_settings(spark):
    """The names of the settings that the classes loaded so far declare, internal ones included."""
    entries = getattr(getattr(spark._jvm.org.apache.spark.internal.config, "ConfigEntry$"), "MODULE$")
    return spark._jvm.java.lang.String.join(SEPARATOR, entries.knownConfigs().keySet()).split(SEPARATOR)


class JavaClasses:
    """The .java files of this folder. A plan takes thousands of calls to read, which is too many for py4j.

    Janino compiles them, since Spark comes with it. It knows neither generics nor lambdas.
    """

    def __init__(self, spark):
        self.gateway = spark.sparkContext._gateway
        self.jvm = spark._jvm
        self.loader = spark._jsparkSession.getClass().getClassLoader()
        for name in JAVA_CLASSES:
            self.add(name)

    def add(self, name):
        self.loader = self._compiled(name).getClassLoader()

    def add_to_spark(self, name, neighbour):
        """Defines a class in the package and the loader of one of Spark's, where a task can find it."""
        handles = self.jvm.java.lang.invoke.MethodHandles
        lookup = handles.privateLookupIn(self.loader.loadClass(neighbour), handles.lookup())
        for code in self._compiled(name).getBytecodes().values():
            lookup.defineClass(code)

    def _compiled(self, name):
        compiler = self.jvm.org.codehaus.janino.SimpleCompiler()
        compiler.setParentClassLoader(self.loader)
        compiler.cook(Path(__file__).with_name(f"{name}.java").read_text(encoding="utf-8"))
        return compiler

    def new(self, name, *arguments):
        array = self.gateway.new_array(self.gateway.jvm.java.lang.Object, len(arguments))
        array[:] = arguments
        return self.loader.loadClass(name).getConstructors()[0].newInstance(array)
