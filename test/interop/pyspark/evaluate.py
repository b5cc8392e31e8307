"""Evaluates a JSON list of Python expressions in one Spark context, and prints what each gave and ran."""

import json
import sys
from operator import add

import examples
from pyspark import RDD, SparkContext

sc = SparkContext()
sc.addPyFile(examples.__file__)


def numbers(count, slices):
    return sc.parallelize(list(range(count)), slices)


def pairs(count, slices):
    return numbers(count, slices).map(lambda n: (n % 7, n))


def jvm_pairs(slices):
    """A JavaPairRDD, which is a thin cover over the Scala API."""
    return sc._jsc.parallelize([1], slices).zipWithUniqueId()


def stages_of(group):
    """The number of tasks of each stage that was not skipped."""
    sc._jsc.sc().listenerBus().waitUntilEmpty()
    tracker = sc.statusTracker()
    ids = {stage for job in tracker.getJobIdsForGroup(group) for stage in tracker.getJobInfo(job).stageIds}
    stages = map(tracker.getStageInfo, sorted(ids))
    return [stage.numTasks for stage in stages if stage and stage.numCompletedTasks > 0]


def evaluate(expression):
    sc.setJobGroup(expression, "")
    value = eval(expression)
    if isinstance(value, RDD):
        value = value.glom().collect()
    return {"value": value, "stages": stages_of(expression)}


print(json.dumps({expression: evaluate(expression) for expression in json.loads(sys.argv[1])}, default=list))
