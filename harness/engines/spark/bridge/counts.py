"""The rows that the operators of a physical plan handled, from Spark's metrics."""

from jvm import class_name, items, optional
from plans import TRANSPARENT, operator_of, table_of


def ran_operators(node):
    """Parents first. Spark keeps no count for a projection or sort. What is reused counts once, where it is defined."""
    kind = class_name(node)
    if kind.startswith("Reused"):
        return
    if kind == "AdaptiveSparkPlanExec":
        inputs = [node.executedPlan()]
    elif kind.endswith("QueryStageExec"):
        inputs = [node.plan()]
    else:
        inputs = items(node.children()) + items(node.subqueries())
        metric = None if kind in TRANSPARENT else optional(node.metrics().get("numOutputRows"))
        if metric:
            table = table_of(node, kind)
            yield {"operator": operator_of(node, kind), **({"table": table} if table else {}), "rows": metric.value()}
    for child in inputs:
        yield from ran_operators(child)


def counts_of(query):
    """Runs the query itself, since a projection on top of it can change its plan."""
    query._jdf.collectAsList()
    operators = list(ran_operators(query._jdf.queryExecution().executedPlan()))
    return {
        "rowsScanned": sum(operator["rows"] for operator in operators if "table" in operator),
        "rowsProduced": sum(operator["rows"] for operator in operators),
        "operators": operators,
    }
