"""Spark's logical and physical plans as trees. Expression ids are still in them: spark-tree.ts takes those out."""

import re

from jvm import class_name, items, optional, texts

# A field of an operator's class, and the attribute that shows it.
LISTS = {
    "projectList": "columns",
    "groupingExpressions": "keys",
    "aggregateExpressions": "calls",
    "windowExpression": "calls",
    "windowExpressions": "calls",
    "partitionSpec": "partition",
    "orderSpec": "keys",
    "sortOrder": "keys",
    "order": "keys",
    "dataFilters": "filter",
    "partitionFilters": "partitions",
    "resultExpressions": "columns",
}
VALUES = {
    "joinType": "type",
    "buildSide": "build",
    "outputPartitioning": "partitioning",
    "generator": "calls",
    "limit": "limit",
    "limitExpr": "limit",
    "offset": "offset",
    "upperBound": "fraction",
}
# They only say how code is generated.
TRANSPARENT = {"WholeStageCodegenExec", "InputAdapter", "ColumnarToRowExec", "RowToColumnarExec"}
# Their arguments are ids, or follow from their parent.
BARE = {"BroadcastExchangeExec", "CartesianProductExec", "CTERelationDef", "Union", "WithCTE"}

_fields = {}


def fields_of(node, kind):
    if kind not in _fields:
        _fields[kind] = {field.getName() for field in node.getClass().getDeclaredFields()}
    return _fields[kind]


def operator_of(node, kind):
    return "FileScan" if kind == "FileSourceScanExec" else node.nodeName().split(" ")[0]


def table_name(qualified):
    return re.sub(r"^(spark_catalog\.)?(default\.)?", "", qualified)


def table_of(node, kind):
    """The table that a leaf reads, if it reads one."""
    if kind in ("FileSourceScanExec", "RowDataSourceScanExec"):
        identifier = optional(node.tableIdentifier())
        return table_name(identifier.unquotedString()) if identifier else "(unnamed)"
    if kind == "LogicalRelation":
        table = optional(node.catalogTable())
        return table_name(table.qualifiedName()) if table else "(unnamed)"
    if kind == "HiveTableScanExec":
        return table_of(node.relation(), "HiveTableRelation")
    if kind == "HiveTableRelation":
        return table_name(node.tableMeta().qualifiedName())
    if kind == "BatchScanExec":
        return table_name(node.table().name())
    if kind in ("DataSourceV2Relation", "DataSourceV2ScanRelation"):
        return table_name(node.name())
    return None


def conditions_of(node, fields, joins):
    conditions = []
    if "leftKeys" in fields:
        conditions += [f"{left} = {right}" for left, right in zip(texts(node.leftKeys()), texts(node.rightKeys()))]
    if "condition" in fields:
        # A join's condition is an Option, and a filter's is not.
        conditions += texts(node.condition().toList()) if joins else [node.condition().toString()]
    return conditions


def attributes_of(node, kind):
    fields = fields_of(node, kind)
    joins = "joinType" in fields or kind == "CartesianProductExec"
    table = table_of(node, kind)
    attributes = {"table": table, "columns": texts(node.output())} if table else {}
    for field, key in VALUES.items():
        if field in fields and (field != "outputPartitioning" or "Exchange" in kind):
            attributes[key] = str(getattr(node, field)())
    attributes["condition" if joins else "filter"] = conditions_of(node, fields, joins)
    for field, key in LISTS.items():
        if field in fields:
            attributes[key] = texts(getattr(node, field)())
    if kind.startswith("Expand"):
        attributes["rows"] = [f"({', '.join(texts(row))})" for row in items(node.projections())]
    if "Subquery" in kind and "name" in fields:
        attributes["name"] = node.name()
    if not any(attributes.values()) and not fields & LISTS.keys() and kind not in BARE:
        attributes["detail"] = node.argString(2**31 - 1)
    return attributes


class TreeReader:
    def __init__(self, with_estimates):
        self.with_estimates = with_estimates
        self.shareable = {}
        self.shared = {}

    def read_whole(self, root):
        tree = self.read(root)
        for key, name in self.shared.items():
            if key in self.shareable:
                self.shareable[key]["attributes"] = {"defines": name, **self.shareable[key]["attributes"]}
        return tree

    def read(self, node):
        kind = class_name(node)
        if kind in TRANSPARENT:
            return self.read(node.child())
        if kind == "AdaptiveSparkPlanExec":
            return self.read(node.initialPlan())
        operator = operator_of(node, kind)
        if kind in ("ReusedExchangeExec", "ReusedSubqueryExec", "CTERelationRef"):
            return {"operator": operator, "attributes": self.reference(node, kind)}
        tree = {"operator": operator, "attributes": attributes_of(node, kind)}
        if re.search("Exchange|Subquery.*Exec|CTERelationDef", kind):
            self.shareable[node.id()] = tree
        if self.with_estimates:
            tree["estimates"] = self.estimates(node)
        tree["children"] = [self.read(child) for child in items(node.children()) + items(node.subqueries())]
        return tree

    def reference(self, node, kind):
        key = node.cteId() if kind == "CTERelationRef" else node.child().id()
        name = self.shared.setdefault(key, f"shared_{len(self.shared) + 1}")
        return {"reads": name, "columns": texts(node.output())}

    @staticmethod
    def estimates(node):
        logical = optional(node.logicalLink()) if "Exec" in class_name(node) else node
        rows = logical and texts(logical.stats().rowCount().toList())
        return {"rows": float(rows[0])} if rows else {}
