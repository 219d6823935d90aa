"""The SQL functions of the schema, made to count their calls."""

from jvm import class_name, optional, texts
from pyspark.sql import DataFrame
from tables import quoted


class CountedFunctions:
    def __init__(self, spark, java):
        self.spark = spark
        self.java = java
        self.state = spark._jsparkSession.sessionState()
        self.calls = {}
        self.is_compiled = False

    def count(self, sql, is_volatile):
        """Takes a CREATE FUNCTION that has run. Gives the name under which its calls are counted, if they can be."""
        parser, catalog, registry = self.state.sqlParser(), self.state.catalog(), self.state.functionRegistry()
        command = parser.parsePlan(sql)
        is_temporary = class_name(command) == "CreateSQLFunctionCommand"
        if not (is_temporary or class_name(command) == "CreateUserDefinedFunction"):
            return None
        if command.isTableFunc() or command.exprText().isEmpty():
            return None
        name = command.name() if is_temporary else self._identifier(command.child().nameParts())
        parameters = self._parameters(optional(command.inputParamText()))
        arguments = self._body_input(parameters)
        # Spark loads a function into its registry at the first call.
        call = catalog.lookupFunction(name, arguments._jdf.logicalPlan().output())
        if class_name(call) != "SQLFunctionExpression":
            return None
        key = name if is_temporary else catalog.qualifyIdentifier(name)
        label = ".".join(filter(None, [optional(key.database()), key.funcName()])).lower().removeprefix("default.")
        # Without a name of its own, a body that only returns its parameter would be optimized away.
        result = f"cast(({command.exprText().get()}\n) as {call.dataType().sql()}) as `the result`"
        body = arguments.alias(key.funcName()).selectExpr(result)._jdf.queryExecution().optimizedPlan()
        self._compile()
        counted = self.java.new("CountedFunction", label, registry.lookupFunctionBuilder(key).get(), parameters, body, is_volatile)
        if not counted.canCount():
            return None
        registry.registerFunction(key, registry.lookupFunction(key).get(), counted)
        return label

    def forget_calls(self):
        self.calls.clear()

    def calls_so_far(self):
        """Of each function that has been named since, also if it was never called."""
        return dict(self.calls)

    def _identifier(self, parts):
        return self.state.sqlParser().parseFunctionIdentifier(quoted(*texts(parts)[-2:]))

    def _compile(self):
        if self.is_compiled:
            return
        self.java.add_to_spark("CountedBody", "org.apache.spark.sql.catalyst.expressions.ScalaUDF")
        self.java.add("CountedFunction")
        self.calls = self.spark._jvm.org.apache.spark.sql.catalyst.expressions.CountedBody.CALLS
        self.is_compiled = True

    def _parameters(self, text):
        return self.state.sqlParser().parseRoutineParam(text) if text else self.spark._jvm.org.apache.spark.sql.types.StructType()

    def _body_input(self, parameters):
        """Rows of arguments, of which the optimizer knows nothing."""
        rows = self.spark.sparkContext._jsc.emptyRDD()
        return DataFrame(self.spark._jsparkSession.createDataFrame(rows, parameters), self.spark)
