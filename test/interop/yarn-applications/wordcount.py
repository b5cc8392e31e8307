"""Counts the words of one path into another, as lines of word, tab, count."""

import sys

from pyspark import SparkContext

with SparkContext(appName="wordcount") as sc:
    counts = sc.textFile(sys.argv[1]).flatMap(str.split).map(lambda word: (word, 1)).reduceByKey(int.__add__)
    counts.map(lambda pair: "%s\t%d" % pair).saveAsTextFile(sys.argv[2])
    print("distinct words:", counts.count())
