import java.lang.reflect.Proxy;
import java.util.*;
import org.apache.spark.sql.catalyst.analysis.SQLFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.*;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.runtime.AbstractFunction1;

/** Makes the calls of a SQL function, which Spark would inline, those of a Scala function that counts them. */
public class CountedFunction extends AbstractFunction1 {
  private static final int MOST_PARAMETERS = 22;

  private final String name;
  private final Function1 sqlBuilder;
  private final StructType parameters;
  private final boolean isDeterministic;
  /** Null if the body is more than expressions on its arguments. */
  private final Expression[][] projections;
  private Object function;

  /** `body` is an optimized plan that gives the result for each row of arguments. */
  public CountedFunction(String name, Function1 sqlBuilder, StructType parameters, LogicalPlan body, Boolean isVolatile)
      throws Throwable {
    this.name = name;
    this.sqlBuilder = sqlBuilder;
    this.parameters = parameters;
    this.isDeterministic = !isVolatile.booleanValue() && body.deterministic();
    this.projections = projectionsOf(body);
  }

  public boolean canCount() {
    return projections != null && parameters.size() <= MOST_PARAMETERS;
  }

  /** Spark's own builder puts named arguments in order. */
  public Object apply(Object written) {
    SQLFunctionExpression call = (SQLFunctionExpression) sqlBuilder.apply(written);
    int given = call.children().size();
    // Spark words the error for a wrong number of arguments.
    if (given > parameters.size() || (given < parameters.size() && defaultOf(given) == null)) return call;
    List arguments = new ArrayList();
    for (int index = 0; index < parameters.size(); index++) {
      Expression argument = index < given ? (Expression) call.children().apply(index) : defaultOf(index);
      DataType type = parameters.fields()[index].dataType();
      boolean fits = argument.resolved() && argument.dataType().equals(type);
      arguments.add(fits ? argument : (Expression) new Cast(argument, type, Option.empty()));
    }
    CountedBody.add(name, 0);
    Seq noEncoders = seqOf(new ArrayList());
    return new ScalaUDF(
        function(), call.dataType(), seqOf(arguments), noEncoders, Option.empty(), Option.apply(name), true, isDeterministic);
  }

  private Expression defaultOf(int parameter) {
    Option text = parameters.fields()[parameter].getDefault();
    return text.isEmpty() ? null : CatalystSqlParser$.MODULE$.parseExpression((String) text.get());
  }

  /** One object for all calls, or Catalyst would not take two of them for equal. */
  private Object function() {
    if (function != null) return function;
    try {
      Class[] type = {Class.forName("scala.Function" + parameters.size())};
      return function = Proxy.newProxyInstance(ScalaUDF.class.getClassLoader(), type, new CountedBody(name, projections));
    } catch (ClassNotFoundException absent) {
      throw new IllegalStateException(absent);
    }
  }

  private static Seq seqOf(List items) {
    return scala.jdk.javaapi.CollectionConverters.asScala(items).toList();
  }

  private static Expression[][] projectionsOf(LogicalPlan body) throws Throwable {
    LinkedList projections = new LinkedList();
    for (LogicalPlan plan = body; !plan.children().isEmpty(); plan = ((Project) plan).child()) {
      if (!(plan instanceof Project) || !plan.subqueries().isEmpty()) return null;
      Binder binder = new Binder(Scala.list(((Project) plan).child(), "output"));
      List bound = new ArrayList();
      for (Object item : Scala.list(plan, "projectList")) bound.add(binder.apply(item));
      projections.addFirst(bound.toArray(new Expression[0]));
    }
    return projections.isEmpty() ? null : (Expression[][]) projections.toArray(new Expression[0][]);
  }

  private static class Binder extends AbstractFunction1 {
    private final List columns;

    Binder(List columns) {
      this.columns = columns;
    }

    public Object apply(Object expression) {
      for (int index = 0; expression instanceof AttributeReference && index < columns.size(); index++) {
        AttributeReference column = (AttributeReference) columns.get(index);
        if (column.sameRef((AttributeReference) expression)) return new BoundReference(index, column.dataType(), true);
      }
      return ((Expression) expression).mapChildren(this);
    }
  }
}
