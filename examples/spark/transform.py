"""Runs cetr on each partition of a text data set. docs/spark.md says what each worker needs."""

import argparse
import os
import shlex
from collections.abc import Sequence

from pyspark import RDD, SparkContext


def through_cetr(lines: RDD[str], options: Sequence[str]) -> RDD[str]:
    """Pipes a JSON value a line through `cetr OPTIONS`. A partition on which it fails fails the job."""
    # pipe() replaces the whole environment. The key goes there, since a command line shows in ps and in logs.
    environment = {name: os.environ[name] for name in ("PATH", "CETR_KEY") if name in os.environ}
    # Spark already runs a task on each core.
    command = shlex.join(["cetr", "--threads", "1", *options])
    return lines.pipe(command, env=environment, checkCode=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="a file, folder or glob, with a JSON value on each line")
    parser.add_argument("output", help="a folder that does not exist yet")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for cetr, such as -f spec.yaml --in data")
    arguments = parser.parse_args()
    with SparkContext(appName="cetr") as spark:
        through_cetr(spark.textFile(arguments.input), arguments.options).saveAsTextFile(arguments.output)


if __name__ == "__main__":
    main()
