"""Writes partitioned Parquet, appends to it and reads it back."""

import json
import sys

from pyspark.sql import SparkSession

table = sys.argv[1]
spark = SparkSession.builder.getOrCreate()

rows = "select id, element_at(array('a b', '50%', 'é', null), int(id % 4) + 1) as p from range({}, {}, 1, 1)"
spark.sql(rows.format(0, 400)).write.partitionBy("p").parquet(table)
spark.sql(rows.format(400, 1000)).write.partitionBy("p").mode("append").parquet(table)

print(json.dumps(spark.read.parquet(table).groupBy("p").sum("id").orderBy("p").collect()))
