import java.util.*;
import org.apache.spark.sql.catalyst.expressions.*;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.runtime.AbstractFunction1;
import scala.runtime.AbstractPartialFunction;

/** A string such as 'today' reads the clock only where it becomes a time, which the analyzer knows and the text does not. */
public class ClockPinner extends AbstractPartialFunction {
  /** The date that each such word stands for. */
  private final Map dates;

  public ClockPinner(Map dates) {
    this.dates = dates;
  }

  /** Null if the plan has no such string. */
  public LogicalPlan pinned(LogicalPlan analyzed) {
    LogicalPlan pinned = (LogicalPlan) analyzed.transformAllExpressionsWithSubqueries(this);
    return pinned.fastEquals(analyzed) ? null : pinned;
  }

  public boolean isDefinedAt(Object node) {
    boolean converts = node instanceof Cast || node instanceof ParseToDate || node instanceof ParseToTimestamp;
    return converts && ((Expression) node).resolved() && ((Expression) node).dataType() instanceof DatetimeType;
  }

  public Object applyOrElse(Object node, scala.Function1 otherwise) {
    return isDefinedAt(node) ? ((Expression) node).mapChildren(new Dater(dates)) : otherwise.apply(node);
  }

  private static class Dater extends AbstractFunction1 {
    private final Map dates;

    Dater(Map dates) {
      this.dates = dates;
    }

    public Object apply(Object operand) {
      if (!(operand instanceof Literal) || !(((Literal) operand).value() instanceof UTF8String)) return operand;
      Literal literal = (Literal) operand;
      // A time zone may follow the word.
      Object date = dates.get(literal.value().toString().trim().toLowerCase(Locale.ROOT).split("\\s")[0]);
      return date == null ? operand : (Object) new Literal(UTF8String.fromString((String) date), literal.dataType());
    }
  }
}
