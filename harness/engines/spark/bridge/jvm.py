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


def private_field(spark, scala_object, name):
    loader = spark._jsparkSession.getClass().getClassLoader()
    holder = loader.loadClass(scala_object + "$")
    field = holder.getDeclaredField(name)
    field.setAccessible(True)
    return field.get(holder.getField("MODULE$").get(None))
