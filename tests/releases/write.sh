#!/bin/bash
# Write the archive of a release: a small project, and the folders that the release makes of it.
# Usage: write.sh CHECKOUT ARCHIVE, with that checkout's `benchbench` and `python` on the PATH.
set -eu
checkout=$(realpath "$1") archive=$(realpath "$2")
mkdir /tmp/project && cd /tmp/project && trap 'rm -r /tmp/project' EXIT
mkdir -p methods configs/toy simulations compendia data shipped
cp -r "$checkout"/{configs,simulations,compendia,methods} shipped

python - <<'E'
import random
random.seed(1)
samples = [f"s{j}" for j in range(12)]
with open("data/expr.tsv", "w") as file:
    print("gene", *samples, sep="\t", file=file)
    for i in range(200):
        values = (f"{random.gauss(8 + (i < 10 and j > 5), 1):.2f}" for j in range(12))
        print(f"G{i}", *values, sep="\t", file=file)
with open("data/samples.csv", "w") as file:
    print("sample,group", *(f"{s},{'ab'[j > 5]}" for j, s in enumerate(samples)), sep="\n", file=file)
with open("data/sets.gmt", "w") as file:
    for k in range(20):
        print(f"set{k}", "na", *(f"G{i}" for i in range(10 * k, 10 * k + 10)), sep="\t", file=file)
E
echo 2 > data/factor.txt
echo 'OFFSET = 1' > methods/helper.py
cat > methods/mine.py <<'E'
from pathlib import Path

import helper
from benchbench import register

@register.score()
def mine(expression, sets, *, factor: Path):
    return float(factor.read_text()) * sets.mean(expression) + helper.OFFSET

@register.test(null="competitive")
def fails(sets):
    raise ValueError("on purpose")
E
cat > methods/outputs.py <<'E'
from benchbench import register

@register.evaluator(needs=["p_value"], gives=["mean_p"])
def mean_p(results):
    return results.groupby("trial")["p_value"].mean()

@register.figure(metrics=["metric"])
def bars(metrics, *, metric: str):
    from matplotlib.figure import Figure

    rows, figure = metrics[metrics["metric"] == metric], Figure()
    figure.subplots().barh(rows["method"], rows["value"])
    return figure
E
cat > methods/_first_gene.py <<'E'
import sys

expression, sets, out = sys.argv[1:]
rows = dict(line.split("\t", 1) for line in open(expression))
with open(out, "w") as table:
    table.write("set\t" + rows["gene"])
    for name, _, *genes in (line.rstrip("\n").split("\t") for line in open(sets)):
        table.write(name + "\t" + rows[min(genes)])
E
cat > methods/first_gene.yaml <<'E'
format: 1
kind: score
command: [python3, _first_gene.py, "{expression}", "{sets}", "{out}"]
E
cat > simulations/small.yaml <<'E'
format: 1
description: Six small sets.
source: {linear_additive: {genes: 100, sets: 6, set_size: 10, effect: 2}}
E
cat > compendia/ours.yaml <<'E'
format: 1
title: A made-up study
sets_file: ../data/sets.gmt
defaults: {group: group, case: b}
datasets:
  one: {expr: ../data/expr.tsv, samples: ../data/samples.csv, target: [set0]}
E
cat > configs/study.yaml <<'E'
format: 1
formats: [svg]
permutations: 49
experiments:
  simulated:
    source: small
    grid: {samples: [8, 12]}
    replicates: 3
    methods: [camera, gsea, {mine: {factor: ../data/factor.txt}}, fails]
    evaluators: [power, type1_error, mean_p, significant_by_set]
  ours:
    source: ours
    methods: [camera, first_gene]
    evaluators: [target_rank]
figures:
  - line: {metric: power, x: samples}
  - bars: {metric: mean_p}
E
printf 'title: A toy\ncitation: A made-up paper\nitems: [power]\n' > configs/toy/_paper.yaml
cat > configs/toy/power.yaml <<'E'
data: simulated
formats: [svg]
source: {linear_additive: {genes: 100, effect: 3, sample_sd: 0, effect_sd: 0}}
replicates: 30
methods: [zscore, random]
evaluators: [power]
figures: [{points: {metric: power}}]
claims:
  - {id: best, metric: power, order: zscore > random}
  - {id: all, metric: power, where: {method: zscore}, value: "1.00"}
  - {id: half, metric: power, where: {method: zscore}, value: "0.50", cause: Too easy.}
E

benchbench run configs/study.yaml --jobs 1 || [ $? = 1 ]  # `fails` does
benchbench advise --expr data/expr.tsv --samples data/samples.csv --sets data/sets.gmt \
    --group group --case b --methods camera,fry --shuffles 40 --trials 5 --out runs/advice --jobs 1
benchbench reproduce toy --jobs 1
tar --exclude __pycache__ --owner 0 --group 0 --numeric-owner -cJf "$archive" *
