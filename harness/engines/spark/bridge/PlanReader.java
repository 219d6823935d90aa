import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.*;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import scala.Product;

/** Lists all that the operators of some plans hold. bridge-plan.ts describes the list, and decides what is noise. */
public class PlanReader {
  /** They only say how code is generated. */
  private static final List TRANSPARENT =
      Arrays.asList("WholeStageCodegenExec", "InputAdapter", "ColumnarToRowExec", "RowToColumnarExec");

  /** Subqueries to read in place of others, while a trace is inside them. */
  public final Map substitutes = new IdentityHashMap();
  private final Printer printer = new Printer();
  /** Each distinct operator, and its place in the list. */
  private final Map places = new LinkedHashMap();
  private final Set extras;

  /** Any of `estimates`, `rows` and `columns`, with spaces between them. */
  public PlanReader(String extras) {
    this.extras = new HashSet(Arrays.asList(extras.split(" ")));
  }

  public String json() throws Exception {
    return new ObjectMapper().writeValueAsString(places.keySet());
  }

  /** Adds a plan to the list, and gives the place of its root. */
  public Integer read(Object node) throws Throwable {
    String kind = node.getClass().getSimpleName();
    if (TRANSPARENT.contains(kind)) return read(Scala.get(node, "child"));
    if (kind.endsWith("QueryStageExec")) return read(Scala.get(node, "plan"));
    if (kind.equals("AdaptiveSparkPlanExec")) {
      return read(Scala.get(node, extras.contains("rows") ? "executedPlan" : "initialPlan"));
    }
    Map operator = new HashMap();
    operator.put("kind", kind);
    operator.put("name", Scala.get(node, "nodeName"));
    if (Scala.list(node, "children").isEmpty()) operator.put("output", printer.value(Scala.get(node, "output")));
    if (kind.equals("CTERelationRef")) operator.put("reads", Scala.get(node, "cteId"));
    else if (kind.startsWith("Reused")) operator.put("reads", Scala.get(Scala.get(node, "child"), "id"));
    else describe(node, operator);
    if (extras.contains("columns")) addColumns((QueryPlan) node, operator);
    if (!places.containsKey(operator)) places.put(operator, Integer.valueOf(places.size()));
    return (Integer) places.get(operator);
  }

  /** The table that a leaf reads, or null. */
  public static String tableOf(Object node) throws Throwable {
    String kind = node.getClass().getSimpleName();
    if (kind.equals("FileSourceScanExec") || kind.equals("RowDataSourceScanExec")) {
      return nameIn(Scala.optional(node, "tableIdentifier"), "unquotedString");
    }
    if (kind.equals("LogicalRelation")) return nameIn(Scala.optional(node, "catalogTable"), "qualifiedName");
    if (kind.equals("HiveTableScanExec")) return tableOf(Scala.get(node, "relation"));
    if (kind.equals("HiveTableRelation")) return nameIn(Scala.get(node, "tableMeta"), "qualifiedName");
    if (kind.equals("BatchScanExec")) return nameIn(Scala.get(node, "table"), "name");
    return kind.matches("DataSourceV2(Scan)?Relation") ? nameIn(node, "name") : null;
  }

  private static String nameIn(Object table, String method) throws Throwable {
    return table == null ? "(unnamed)" : Printer.tableName(Scala.get(table, method));
  }

  private void describe(Object node, Map operator) throws Throwable {
    String table = tableOf(node);
    List subqueries = Scala.list(node, "subqueries");
    List inner = new ArrayList();
    for (Object plan : Scala.list(node, "innerChildren")) {
      if (plan instanceof QueryPlan && !Scala.holdsSame(subqueries, plan)) inner.add(plan);
    }
    Set modes = new LinkedHashSet();
    for (Object expression : Scala.list(node, "expressions")) printer.addModes(expression, modes);
    operator.put("id", Scala.has(node, "id") ? Scala.get(node, "id") : null);
    operator.put("table", table);
    operator.put("fields", fieldsOf(node, table == null, inner));
    operator.put("metadata", table == null ? null : metadataOf(node));
    operator.put("modes", modes);
    operator.put("children", readAll(Scala.list(node, "children")));
    operator.put("subqueries", readAll(subqueries));
    operator.put("inner", readAll(inner));
    addExtras(node, table, operator);
  }

  private List readAll(List plans) throws Throwable {
    List read = new ArrayList();
    for (Object plan : plans) read.add(read(substitutes.containsKey(plan) ? substitutes.get(plan) : plan));
    return read;
  }

  /** An operator that wraps a plan which is not below it, as a write wraps its command, takes on that plan's fields. */
  private Map fieldsOf(Object node, boolean mayWrap, List inner) throws Throwable {
    Map fields = new LinkedHashMap();
    List children = Scala.list(node, "children");
    boolean isValues = node.getClass().getSimpleName().matches("LocalTableScanExec|LocalRelation");
    Map declared = Scala.fields((Product) node);
    for (Object name : declared.keySet()) {
      Object value = declared.get(name);
      if (isValues && (name.equals("rows") || name.equals("data"))) {
        fields.put("values", printer.rows(Scala.items(value), Scala.list(node, "output")));
      } else if (!(value instanceof QueryPlan)) {
        fields.put(name, name.equals("scan") && Scala.has(value, "getMetaData") ? null : printer.value(value));
      } else if (mayWrap && !Scala.holdsSame(children, value) && !Scala.holdsSame(inner, value)) {
        fields.putAll(fieldsOf(value, false, inner));
      }
    }
    return fields;
  }

  /** What a scan says of itself in EXPLAIN. */
  private Map metadataOf(Object node) throws Throwable {
    Map metadata = new TreeMap();
    metadata.put("ReadSchema", printer.value(Scala.get(node, "schema")));
    Object relation = Scala.has(node, "relation") ? Scala.get(node, "relation") : null;
    if (relation instanceof HadoopFsRelation && !(node instanceof SparkPlan)) {
      metadata.put("Location", printer.value(Scala.get(Scala.get(relation, "location"), "rootPaths")).toString());
    }
    List entries = new ArrayList();
    if (Scala.has(node, "metadata") && node instanceof SparkPlan) entries = Scala.list(node, "metadata");
    if (Scala.has(node, "scan") && Scala.has(Scala.get(node, "scan"), "getMetaData")) {
      entries = Scala.list(Scala.get(node, "scan"), "getMetaData");
    }
    for (Object entry : entries) metadata.put(Scala.get(entry, "_1"), Scala.get(entry, "_2"));
    return metadata;
  }

  private static void addColumns(QueryPlan node, Map operator) throws Throwable {
    List gives = new ArrayList();
    for (Object column : Scala.list(node, "output")) gives.add(columnOf((Attribute) column));
    Set takes = new LinkedHashSet();
    for (Object expression : Scala.list(node, "expressions")) addReferences(expression, node.references(), takes);
    operator.put("gives", gives);
    operator.put("takes", takes);
  }

  /** `fromInputs` lacks the columns that the operator itself makes, and those of its subqueries. */
  private static void addReferences(Object expression, AttributeSet fromInputs, Set found) throws Throwable {
    if (expression instanceof AttributeReference && fromInputs.contains((Attribute) expression)) {
      found.add(columnOf((Attribute) expression));
    }
    for (Object child : Scala.list(expression, "children")) addReferences(child, fromInputs, found);
  }

  private static List columnOf(Attribute column) {
    String id = String.valueOf(column.exprId().id());
    return Arrays.asList(new Object[] {id, column.name(), column.dataType().catalogString(), Boolean.valueOf(column.nullable())});
  }

  private void addExtras(Object node, String table, Map operator) throws Throwable {
    if (extras.contains("estimates")) {
      Object logical = node instanceof SparkPlan ? Scala.optional(node, "logicalLink") : node;
      Object rows = logical == null ? null : Scala.optional(Scala.get(logical, "stats"), "rowCount");
      if (rows != null) operator.put("estimate", Double.valueOf(rows.toString()));
    }
    if (extras.contains("rows") && node instanceof SparkPlan) {
      List metric = Scala.items(Scala.call(Scala.get(node, "metrics"), "get", "numOutputRows"));
      if (!metric.isEmpty()) operator.put("rows", Scala.get(metric.get(0), "value"));
    }
  }
}
