"""The tables of the session: filling them, and describing those that a query reads."""

import hashlib
import json
import os
import re

from jvm import class_name, items, optional, texts
from plans import table_name, table_of
from pyspark.sql import functions
from pyspark.sql.types import ArrayType, BinaryType, StringType, StructField, StructType


def quoted(*names):
    return ".".join("`" + name.replace("`", "``") + "`" for name in names)


def as_text(data_type):
    """The type with a string in place of each value that is not an array."""
    return ArrayType(as_text(data_type.elementType)) if isinstance(data_type, ArrayType) else StringType()


def to_text(column, data_type):
    if isinstance(data_type, BinaryType):
        return functions.concat(functions.lit("\\x"), functions.lower(functions.hex(column)))
    return column.cast(as_text(data_type))


def from_text(column, data_type):
    if isinstance(data_type, BinaryType):
        hexadecimal = functions.unhex(functions.substring(column, 3, 2**31 - 1))
        return functions.when(column.startswith("\\x"), hexadecimal).otherwise(column.cast(data_type))
    return column.cast(data_type)


class Tables:
    def __init__(self, spark, scratch):
        self.spark = spark
        self.scratch = scratch
        self.catalog = spark._jsparkSession.sessionState().catalog()
        self.digests = {}

    def stored(self):
        for database in texts(self.catalog.listDatabases()):
            for identifier in items(self.catalog.listTables(database, "*", False)):
                table = self.catalog.getTableMetadata(identifier)
                if table.tableType().name() != "VIEW":
                    yield table

    def names(self):
        return [table_name(table.qualifiedName()) for table in self.stored()]

    def loadable(self):
        """Only tables kept in the scratch folder: one with a LOCATION of its own holds the user's files."""
        for table in self.stored():
            location = optional(table.storage().locationUri())
            if location and os.path.basename(self.scratch) in location.getPath().split("/"):
                target = quoted(table.database(), table.identifier().table())
                fields = self.spark.table(target).schema.fields
                columns = [{"name": field.name, "type": field.dataType.simpleString()} for field in fields]
                yield {"name": table_name(table.qualifiedName()), "target": target, "columns": columns}

    def load(self, name, target, rows, analyze):
        lines = "\n".join(json.dumps(dict(enumerate(row))) for row in rows).encode()
        self.digests[name] = hashlib.sha256(lines).hexdigest()
        path = os.path.join(self.scratch, f"rows-{len(self.digests)}.json")
        with open(path, "wb") as file:
            file.write(lines)
        types = [field.dataType for field in self.spark.table(target).schema.fields]
        staged = StructType([StructField(str(index), as_text(data_type)) for index, data_type in enumerate(types)])
        frame = self.spark.read.schema(staged).json(path).coalesce(1)
        frame.select([from_text(frame[index], data_type) for index, data_type in enumerate(types)]).write.insertInto(target)
        if analyze:
            self.spark.sql(f"ANALYZE TABLE {target} COMPUTE STATISTICS FOR ALL COLUMNS")

    def inputs_of(self, analyzed):
        """From the plan before any rule has pruned a table from it."""
        leaves = [leaf for plan in [analyzed, *items(analyzed.subqueriesAll())] for leaf in items(plan.collectLeaves())]
        tables = {table_of(leaf, class_name(leaf)): leaf for leaf in leaves}
        tables.pop(None, None)
        schema = [[name, self.definition_of(leaf)] for name, leaf in sorted(tables.items())]
        data = [self.digests.get(name) or str(leaf.stats().sizeInBytes()) for name, leaf in sorted(tables.items())]
        return {"schema": json.dumps([schema, self.views_in(analyzed)]), "data": json.dumps(data)}

    @staticmethod
    def definition_of(leaf):
        table = optional(leaf.catalogTable()) if class_name(leaf) == "LogicalRelation" else None
        layout = [str(table.provider()), texts(table.partitionColumnNames()), str(table.bucketSpec())] if table else []
        return [leaf.schema().toDDL(), layout]

    def views_in(self, analyzed):
        parser = self.spark._jsparkSession.sessionState().sqlParser()
        names = sorted(set(re.findall(r"^[ :+-]*View \((?:`spark_catalog`\.)?(`.*?`), \[", analyzed.treeString(), re.M)))
        views = (self.catalog.getTempViewOrPermanentTableMetadata(parser.parseTableIdentifier(name)) for name in names)
        return [optional(view.viewText()) for view in views]
