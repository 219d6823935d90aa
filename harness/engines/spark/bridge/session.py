"""One Spark session. Each public method but `is_alive` and `close` answers the request of its name."""

import json
import os

from functions import CountedFunctions
from jvm import JavaClasses, known_settings
from launch import is_local, launch, version_of
from pyspark.sql import DataFrame
from rules import Rules
from tables import Tables, to_text


class Session:
    def __init__(self, settings, scratch):
        self.spark = launch(settings["master"], settings["conf"], scratch)
        self.settings = settings
        self.scratch = scratch
        self.java = JavaClasses(self.spark)
        self.state = self.spark._jsparkSession.sessionState()
        self.rules = Rules(self.spark, settings["switches"])
        self.catalog = Tables(self.spark, scratch, self.java.new("PlanReader", "").tableOf)
        self.has_estimates = self.spark.conf.get("spark.sql.cbo.enabled") == "true"
        self.counters = self.java.new("Counters")
        self.counters.setNextId(settings["setupIds"])
        self.clock = self.java.new("ClockPinner", self.spark._jvm.java.util.HashMap(settings["dates"]))
        self.functions = CountedFunctions(self.spark, self.java)
        # Only what current_user() gives. A cluster still sees the real account.
        self.spark._jvm.org.apache.spark.sql.catalyst.CurrentUserContext.CURRENT_USER().set(settings["user"])

    def start(self, _request):
        return {
            "version": version_of(self.spark),
            "rules": self.rules.listing,
            "ownsCatalog": self._owns_catalog(),
            "knownSettings": known_settings(self.spark),
            "quotesNames": self.state.conf().doubleQuotedIdentifiers(),
        }

    def execute(self, request):
        self.counters.pinSeeds(self.state.analyzer())
        self.spark.sql(request["sql"])
        return {}

    def count(self, request):
        return {"name": self.functions.count(request["sql"], request["volatile"])}

    def tables(self, request):
        return {"tables": self.catalog.list(request["hasData"])}

    def load(self, request):
        self.rules.switch_to(self.rules.defaults)
        self.catalog.load(request["name"], request["rows"], self.has_estimates)
        return {}

    def plan(self, request):
        execution = self._analyze(request)
        tables = self.catalog.read_by(execution.analyzed())
        root = execution.executedPlan() if self.settings["plan"] == "physical" else execution.optimizedPlan()
        return {
            **self._read(root, "estimates" if self.has_estimates else ""),
            **self.rules.activity(execution),
            "inputs": self.catalog.inputs_of(tables, execution.analyzed()),
            "quotesNames": self.state.conf().doubleQuotedIdentifiers(),
        }

    def trace(self, request):
        execution = self._analyze(request)
        self.catalog.read_by(execution.analyzed())
        plan, reader = execution.withCachedData().clone(), self.java.new("PlanReader", "columns" if request["columns"] else "")
        root = reader.read(plan)
        steps = json.loads(self.java.new("Tracer", self.state.optimizer(), reader).trace(plan))
        steps = [{**step, "rule": self.rules.names.get(step["rule"], step["rule"])} for step in steps]
        return {"operators": json.loads(reader.json()), "root": root, "steps": steps}

    def run(self, request):
        query = self._query(request)
        execution = query._jdf.queryExecution()
        self.catalog.read_by(execution.analyzed())
        reply = {}
        if request["counts"]:
            # The query itself runs, since a projection on top of it can change its plan.
            rows = self.spark._jsparkSession.createDataFrame(query._jdf.collectAsList(), query._jdf.schema())
            reply["ran"] = self._read(execution.executedPlan(), "rows")
            reply["calls"] = self.functions.calls_so_far()
            query = DataFrame(rows, self.spark)
        fields = query.schema.fields
        numbered = query.toDF(*(f"c{index}" for index in range(len(fields))))
        printed = numbered.select([to_text(numbered[index], field.dataType) for index, field in enumerate(fields)])
        return {
            **reply,
            "columns": [field.name for field in fields],
            "types": [field.dataType.simpleString() for field in fields],
            "rows": [list(row) for row in printed.collect()],
        }

    def is_alive(self):
        try:
            return not self.spark.sparkContext._jsc.sc().isStopped()
        except Exception:
            return False

    def close(self):
        """A cluster must be told. A local JVM is simply ended, which is quicker."""
        if not is_local(self.settings["master"]):
            self.spark.stop()

    def _owns_catalog(self):
        """Whether every table lives and dies with this process, so that applying the schema changes nobody's data."""
        conf = dict(self.spark.sparkContext.getConf().getAll())
        return (
            is_local(self.settings["master"])
            and conf["spark.sql.catalogImplementation"] == "in-memory"
            and os.path.basename(self.scratch) in conf.get("spark.sql.warehouse.dir", "")
            and not any(key.startswith("spark.sql.catalog.") for key in conf)
        )

    def _read(self, plan, extras):
        reader = self.java.new("PlanReader", extras)
        root = reader.read(plan)
        return {"operators": json.loads(reader.json()), "root": root}

    def _begin(self, request):
        self.rules.switch_to(set(request["rules"]))
        self.state.catalog().invalidateAllCachedTables()
        # Some rules order expressions by a hash of their ids, so each case starts from the same one.
        self.counters.setNextId(self.settings["caseIds"])
        self.counters.pinSeeds(self.state.analyzer())
        self.functions.forget_calls()

    def _query(self, request):
        # spark.sql() runs a command at once. This parser takes nothing but a query.
        self.state.sqlParser().parseQuery(request["sql"])
        self._begin(request)
        query = self.spark.sql(request["sql"])
        pinned = self.clock.pinned(query._jdf.queryExecution().analyzed())
        if pinned is None:
            return query
        dataset = getattr(self.spark._jvm, query._jdf.getClass().getName())
        return DataFrame(dataset.ofRows(self.spark._jsparkSession, pinned), self.spark)

    def _analyze(self, request):
        if not request["writes"]:
            return self._query(request)._jdf.queryExecution()
        self._begin(request)
        # As EXPLAIN does it: in this mode no command is run.
        never = self.spark._jvm.org.apache.spark.sql.execution.CommandExecutionMode.SKIP()
        execution = self.state.executePlan(self.state.sqlParser().parsePlan(request["sql"]), never)
        pinned = self.clock.pinned(execution.analyzed())
        return execution if pinned is None else self.state.executePlan(pinned, never)
