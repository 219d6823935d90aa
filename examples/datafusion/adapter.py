"""Apache DataFusion behind planlock's command protocol. It gates the optimized logical plan."""

import json
import re
import sys
from pathlib import Path

import datafusion
import pyarrow.csv
import pyarrow.parquet

# Python can switch DataFusion's logical rules only all at once, so each is listed as required, beside these switches.
# A switch has its state, its description, and its setting with the values for on and off.
SWITCHES = {
    "logical_optimizer": ("default", "Runs the logical rules.", "max_passes", 3, 0),
    "null_join_keys": ("opt-in", "Drops rows with a NULL key before a join.", "filter_null_join_keys", "true", "false"),
}
STATEMENT = re.compile(r"""(?:--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|[^;])+""", re.S)
COMMENT = re.compile(r"--[^\n]*|/\*.*?\*/", re.S)
STEP = "logical_plan after "

context = datafusion.SessionContext(datafusion.SessionConfig().with_target_partitions(1))


def execute(sql):
    return context.sql(sql).collect()


def read_rows(path, schema):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path, columns=schema.names)
    options = pyarrow.csv.ConvertOptions(
        column_types={field.name: field.type for field in schema},
        include_columns=schema.names,
        null_values=["", "\\N"],
        true_values=["t", "true"],
        false_values=["f", "false"],
        strings_can_be_null=True,
        quoted_strings_can_be_null=False,
    )
    return pyarrow.csv.read_csv(path, convert_options=options)


def load(table, folder):
    """Inserts the rows, so that the table keeps the keys and NOT NULL of its declaration."""
    name = '"' + table.replace('"', '""') + '"'
    for path in [folder / f"{table}.csv", folder / f"{table}.parquet"]:
        if path.exists():
            schema = context.table(name).schema()
            batches = read_rows(path, schema).cast(schema).to_batches()
            if batches:
                context.register_record_batches("planlock_rows", [batches])
                execute(f"insert into {name} select * from planlock_rows")
                context.deregister_table("planlock_rows")


def node_of(line):
    operator, _, detail = line.partition(":")
    detail = detail.strip()
    if operator == "TableScan":
        table, _, rest = detail.partition(" ")
        attributes = {"kind": "scan", "table": table, "detail": rest}
    elif operator.endswith("Join"):
        attributes = {"kind": "join", "type": operator[: -len("Join")].strip().lower(), "condition": detail and [detail]}
    elif operator == "Filter":
        attributes = {"kind": "filter", "filter": [detail]}
    else:
        attributes = {"detail": detail}
    return {"operator": operator, "attributes": {key: value for key, value in attributes.items() if value}, "children": []}


def tree_of(text):
    """DataFusion prints an operator a line, two spaces deeper than its parent."""
    path = []
    for line in text.splitlines():
        depth = (len(line) - len(line.lstrip(" "))) // 2
        node = node_of(line.strip())
        if path:
            path[min(max(depth, 1), len(path)) - 1]["children"].append(node)
        path[max(depth, 1) if path else 0 :] = [node]
    return path[0]


def switch(rules):
    for name, (_, _, setting, on, off) in SWITCHES.items():
        execute(f"set datafusion.optimizer.{setting} = {on if name in rules else off}")


def passes_of(sql):
    """The plan before any rule, and each rule's pass with its plan, or None if it changed nothing."""
    rows = [(row["plan_type"], row["plan"]) for row in context.sql(f"explain verbose {sql}").to_pylist()]
    steps = [(title[len(STEP) :], plan) for title, plan in rows if title.startswith(STEP)]
    return rows[0][1], [(rule, None if plan == "SAME TEXT AS ABOVE" else plan) for rule, plan in steps]


def optimized(sql, rules):
    switch(rules)
    return context.sql(sql).optimized_logical_plan().display_indent()


def start(request):
    for path in request["schema"]:
        for statement in STATEMENT.findall(Path(path).read_text(encoding="utf-8-sig")):
            if COMMENT.sub("", statement).strip():
                execute(statement)
    tables = sorted(context.catalog().database().names())
    if request["data"]:
        for table in tables:
            load(table, Path(request["data"]))
    logical = dict.fromkeys(rule for rule, _ in passes_of("select 1")[1])
    rules = [{"name": name, "state": "required"} for name in logical]
    rules += [{"name": name, "state": state, "description": text} for name, (state, text, *_) in SWITCHES.items()]
    runs = request["data"] is not None
    return {"version": datafusion.__version__, "rules": rules, "tables": tables, "runs": runs, "traces": True}


def plan(request):
    sql, rules = request["sql"], set(request["rules"])
    text = optimized(sql, rules)
    changed = [rule for rule, after in passes_of(sql)[1] if after]
    # A switch is no step of the trace. It has fired if the plan is another without it.
    changed += [name for name in SWITCHES if name in rules and optimized(sql, rules - {name}) != text]
    return {"plan": tree_of(text), "fired": {rule: changed.count(rule) for rule in changed}}


def trace(request):
    switch(request["rules"])
    first, passes = passes_of(request["sql"])
    return {"input": tree_of(first), "steps": [{"rule": rule, "plan": after and tree_of(after)} for rule, after in passes]}


def as_postgres_prints(value):
    if isinstance(value, bool):
        return "t" if value else "f"
    if isinstance(value, list):
        return "{" + ",".join("NULL" if item is None else as_postgres_prints(item) for item in value) + "}"
    return None if value is None else str(value)


def run(request):
    switch(request["rules"])
    frame = context.sql(request["sql"])
    rows = [row for batch in frame.collect() for row in zip(*(column.to_pylist() for column in batch.columns))]
    return {"columns": frame.schema().names, "rows": [[as_postgres_prints(value) for value in row] for row in rows]}


HANDLERS = {"start": start, "plan": plan, "trace": trace, "run": run}

sys.stdin.reconfigure(encoding="utf-8")
for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = HANDLERS[request["request"]](request)
    except BaseException as error:  # A panic in Rust is no Exception.
        reply = {"error": {"message": str(error)}}
    print(json.dumps(reply), flush=True)
