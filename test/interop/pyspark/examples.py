"""The jobs of examples/, operator for operator. Each returns the lines that it would print."""

import re
from http import HTTPStatus
from operator import add

ENTRY = re.compile(r'\S+ \S+ \S+ \[[^\]]+\] "\S+ (\S+)[^"]*" (\d{3}) (\d+|-)')


def tabbed(pair):
    return f"{pair[0]}\t{pair[1]}"


def word_count(sc, text, output):
    counts = sc.textFile(text).flatMap(str.split).map(lambda word: (word, 1)).reduceByKey(add)
    counts.sortBy(lambda pair: (-pair[1], pair[0])).map(tabbed).saveAsTextFile(output)
    return []


def page_rank(sc, edges, iterations, output):
    lines = sc.textFile(edges).filter(lambda line: not line.startswith("#"))
    links = lines.map(lambda line: tuple(line.split())).distinct().groupByKey().cache()
    ranks = links.mapValues(lambda _: 1)
    for _ in range(int(iterations)):
        shares = links.join(ranks).values().flatMap(lambda page: [(to, page[1] / len(page[0])) for to in page[0]])
        ranks = shares.reduceByKey(add).mapValues(lambda total: 0.15 + 0.85 * total)
    ranks.map(tabbed).saveAsTextFile(output)
    return []


def log_analysis(sc, log):
    names = sc.broadcast({str(status.value): status.phrase for status in HTTPStatus})
    malformed = sc.accumulator(0)

    def parse(line):
        if entry := ENTRY.match(line):
            return [(entry[1], entry[2], int(entry[3].replace("-", "0")))]
        malformed.add(1)
        return []

    requests = sc.textFile(log).flatMap(parse).cache()
    statuses = requests.map(lambda r: (f"{r[1]} {names.value.get(r[1], 'Unknown')}", 1)).reduceByKey(add).collect()
    heaviest = requests.map(lambda r: (r[0], r[2])).reduceByKey(add).takeOrdered(10, lambda p: (-p[1], p[0]))
    return [
        "Requests by status",
        *(tabbed(pair[::-1]) for pair in sorted(statuses)),
        "Most bytes sent",
        *(tabbed(pair[::-1]) for pair in heaviest),
        f"Malformed lines: {malformed.value}",
    ]


def skewed_join(sc, orders, customers):
    amounts = sc.textFile(orders).map(lambda line: line.split(",")).mapValues(int)
    countries = sc.textFile(customers).map(lambda line: line.split(","))
    sales = amounts.join(countries).map(lambda pair: pair[1][::-1]).reduceByKey(add).collect()
    return [tabbed(pair) for pair in sorted(sales)]


def tera_sort(sc, rows, output):
    sc.textFile(rows).sortBy(lambda line: line[:10]).saveAsTextFile(output)
    return []
