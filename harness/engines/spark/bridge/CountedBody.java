package org.apache.spark.sql.catalyst.expressions;

import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.*;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;

/** Evaluates the body of a declared function, and counts the calls. Tasks carry it, so it is defined among Spark's classes. */
public class CountedBody implements InvocationHandler, Serializable {
  /** By function. A local session runs its tasks in this JVM. */
  public static final Map CALLS = new TreeMap();

  private final String name;
  /** Each makes a row from the one before. The first reads the arguments, and the last holds the result. */
  private final Expression[][] projections;
  private transient boolean isReady;

  public CountedBody(String name, Expression[][] projections) {
    this.name = name;
    this.projections = projections;
  }

  public static void add(String name, long calls) {
    synchronized (CALLS) {
      Long before = (Long) CALLS.get(name);
      CALLS.put(name, Long.valueOf(before == null ? calls : before.longValue() + calls));
    }
  }

  private static void initialize(Expression expression) {
    if (expression instanceof Nondeterministic) ((Nondeterministic) expression).initialize(0);
    scala.collection.Iterator children = expression.children().iterator();
    while (children.hasNext()) initialize((Expression) children.next());
  }

  public Object invoke(Object function, Method method, Object[] arguments) throws Throwable {
    if (!method.getName().equals("apply")) return method.invoke(this, arguments);
    add(name, 1);
    if (!isReady) for (Expression[] projection : projections) for (Expression item : projection) initialize(item);
    isReady = true;
    Object[] values = new Object[arguments == null ? 0 : arguments.length];
    for (int index = 0; index < values.length; index++) {
      values[index] = CatalystTypeConverters.convertToCatalyst(arguments[index]);
    }
    for (Expression[] projection : projections) {
      InternalRow row = new GenericInternalRow(values);
      values = new Object[projection.length];
      for (int index = 0; index < values.length; index++) values[index] = projection[index].eval(row);
    }
    return CatalystTypeConverters.convertToScala(values[0], projections[projections.length - 1][0].dataType());
  }
}
