"""Reading Scala values through py4j."""

SEPARATOR = "\x1f\x1e"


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


def id_setter(spark):
    """A function that sets Spark's counter of expression ids.

    py4j would hand that AtomicLong over as a plain number, so reading the field and calling set() are joined in the JVM.
    """
    java = spark._jvm.java
    handles = java.lang.invoke.MethodHandles
    owner = getattr(getattr(spark._jvm.org.apache.spark.sql.catalyst.expressions, "NamedExpression$"), "MODULE$")
    field = owner.getClass().getDeclaredField("curId")
    field.setAccessible(True)
    read = handles.publicLookup().unreflectGetter(field)
    if read.type().parameterCount() > 0:
        read = read.bindTo(owner)
    signature = java.lang.invoke.MethodType.fromMethodDescriptorString("(J)V", None)
    write = handles.collectArguments(handles.publicLookup().findVirtual(field.getType(), "set", signature), 0, read)
    return lambda value: write.invokeWithArguments(java.util.Collections.singletonList(value))
