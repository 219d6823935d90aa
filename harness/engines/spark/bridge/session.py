"""One Spark session. Each public method but `is_alive` and `close` answers the request of its name."""

import os
import re
import shutil
import sys

from counts import counts_of
from jvm import id_setter, known_settings
from plans import TreeReader
from pyspark.sql import SparkSession
from rules import Rules
from tables import Tables, to_text

PINNED = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.session.timeZone": "UTC",
    # An adaptive plan is settled only by running it.
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.leafNodeDefaultParallelism": "1",
    "spark.sql.debug.maxToStringFields": "1000000",
    "spark.sql.maxMetadataStringLength": "1000000",
    "spark.sql.legacy.createHiveTableByDefault": "false",
    # Either would let a case read what is not a table: a file, or a setting such as a password.
    "spark.sql.runSQLOnFiles": "false",
    "spark.sql.variable.substitute": "false",
}
PINNED_WHEN_LOCAL = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.shuffle.partitions": "4",
}


def require_java():
    if not os.environ.get("JAVA_HOME") and not shutil.which("java"):
        raise RuntimeError("it needs Java 17 or later. Install a JDK, and put java on the PATH or set JAVA_HOME.")


def java_options(scratch):
    """A run is too short for the JVM's optimizing compiler to repay its cost. The user's options come last, and win."""
    return f'-XX:TieredStopAtLevel=1 "-Djava.io.tmpdir={scratch}" ' + os.environ.get("SPARK_SUBMIT_OPTS", "")


def configuration(settings, is_local, scratch):
    values = dict(PINNED)
    if is_local:
        values.update(PINNED_WHEN_LOCAL, **{"spark.local.dir": scratch})
        if settings.get("spark.sql.catalogImplementation") != "hive":
            values["spark.sql.warehouse.dir"] = os.path.join(scratch, "warehouse")
    return {**values, **settings}


class Session:
    def __init__(self, settings, scratch):
        require_java()
        self.is_local = re.fullmatch(r"local(\[.*\])?", settings["master"]) is not None
        os.environ["SPARK_SUBMIT_OPTS"] = java_options(scratch)
        if self.is_local:
            os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
        builder = SparkSession.builder.master(settings["master"]).appName("planlock")
        for key, value in configuration(settings["conf"], self.is_local, scratch).items():
            builder = builder.config(key, value)
        self.spark = builder.getOrCreate()
        self.spark.sparkContext.setLogLevel("OFF")
        self.settings = settings
        self.scratch = scratch
        self.state = self.spark._jsparkSession.sessionState()
        self.rules = Rules(self.spark, settings["switches"])
        self.catalog = Tables(self.spark, scratch)
        self.has_estimates = self.spark.conf.get("spark.sql.cbo.enabled") == "true"
        self.set_next_id = id_setter(self.spark)
        self.set_next_id(settings["setupIds"])

    def start(self, _request):
        return {
            "version": self.spark.version,
            "rules": self.rules.listing,
            "ownsCatalog": self._owns_catalog(),
            "knownSettings": known_settings(self.spark),
        }

    def execute(self, request):
        self.spark.sql(request["sql"])
        return {}

    def names(self, _request):
        return {"tables": self.catalog.names()}

    def tables(self, _request):
        return {"tables": list(self.catalog.loadable())}

    def load(self, request):
        self.catalog.load(request["name"], request["target"], request["rows"], self.has_estimates)
        return {}

    def plan(self, request):
        execution = self._query(request)._jdf.queryExecution()
        root = execution.executedPlan() if self.settings["plan"] == "physical" else execution.optimizedPlan()
        return {
            "plan": TreeReader(self.has_estimates).read_whole(root),
            "fired": self.rules.fired(execution),
            "inputs": self.catalog.inputs_of(execution.analyzed()),
        }

    def run(self, request):
        query = self._query(request)
        fields = query.schema.fields
        numbered = query.toDF(*(f"c{index}" for index in range(len(fields))))
        printed = numbered.select([to_text(numbered[index], field.dataType) for index, field in enumerate(fields)])
        reply = {
            "columns": [field.name for field in fields],
            "types": [field.dataType.simpleString() for field in fields],
            "rows": [list(row) for row in printed.collect()],
        }
        if request["counts"]:
            reply["counts"] = counts_of(self._query(request))
        return reply

    def is_alive(self):
        try:
            return not self.spark.sparkContext._jsc.sc().isStopped()
        except Exception:
            return False

    def close(self):
        """A cluster must be told. A local JVM is simply ended, which is quicker."""
        if not self.is_local:
            self.spark.stop()

    def _owns_catalog(self):
        """Whether every table lives and dies with this process, so that applying the schema changes nobody's data."""
        conf = dict(self.spark.sparkContext.getConf().getAll())
        return (
            self.is_local
            and conf["spark.sql.catalogImplementation"] == "in-memory"
            and os.path.basename(self.scratch) in conf.get("spark.sql.warehouse.dir", "")
            and not any(key.startswith("spark.sql.catalog.") for key in conf)
        )

    def _query(self, request):
        # spark.sql() runs a command at once. This parser takes nothing but a query.
        self.state.sqlParser().parseQuery(request["sql"])
        self.rules.switch_to(set(request["rules"]))
        # Some rules order expressions by a hash of their ids, so each case starts from the same one.
        self.state.catalog().invalidateAllCachedTables()
        self.set_next_id(self.settings["caseIds"])
        return self.spark.sql(request["sql"])
