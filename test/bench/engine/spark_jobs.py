"""The jobs of examples/ for PySpark. Each line of input names a job and its arguments. "done" follows its output."""

import sys
from operator import add

from pyspark import SparkContext

DAMPING = 0.85
KEY_LENGTH = 10


def word_count(sc, source, output):
    (
        sc.textFile(source)
        .flatMap(str.split)
        .map(lambda word: (word, 1))
        .reduceByKey(add)
        .sortBy(lambda counted: (-counted[1], counted[0]))
        .map(lambda counted: f"{counted[0]}\t{counted[1]}")
        .saveAsTextFile(output)
    )


def tera_sort(sc, source, output):
    sc.textFile(source).sortBy(lambda line: line[:KEY_LENGTH]).saveAsTextFile(output)


def join(sc, orders, customers):
    amounts = sc.textFile(orders).map(fields_of).mapValues(int)
    countries = sc.textFile(customers).map(fields_of)
    # By default PySpark gives a join as many partitions as both sides together, and the others as the larger side.
    joined = amounts.join(countries, max(amounts.getNumPartitions(), countries.getNumPartitions()))
    for country, cents in sorted(joined.map(lambda sale: sale[1][::-1]).reduceByKey(add).collect()):
        print(f"{country}\t{cents}")


def fields_of(line):
    return tuple(line.split(","))


def page_rank(sc, source, iterations, output):
    links = (
        sc.textFile(source)
        .map(str.strip)
        .filter(lambda line: line and not line.startswith("#"))
        .map(lambda line: tuple(line.split()))
        .distinct()
        .groupByKey()
        .cache()
    )
    ranks = links.mapValues(lambda _: 1.0)
    for _ in range(int(iterations)):
        ranks = (
            links.join(ranks)
            .values()
            .flatMap(lambda page: contributions(*page))
            .reduceByKey(add)
            .mapValues(lambda total: 1 - DAMPING + DAMPING * total)
        )
    ranks.map(lambda page: f"{page[0]}\t{page[1]}").saveAsTextFile(output)
    # The next run needs the memory.
    links.unpersist()


def contributions(targets, rank):
    share = rank / len(targets)
    return ((target, share) for target in targets)


JOBS = {"word-count": word_count, "tera-sort": tera_sort, "skewed-join": join, "page-rank": page_rank}

with SparkContext() as context:
    print("done", flush=True)
    for command in sys.stdin:
        name, *args = command.split()
        JOBS[name](context, *args)
        print("done", flush=True)
