"""Gather a report's page from a finished run and the runs behind it."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import PurePath

import yaml

from ntuple.arena.hindsight import Hindsight
from ntuple.arena.seeds import parse_seeds
from ntuple.configs.migration import migrated
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.leaves.interface import Leaf, LearnedLeaf
from ntuple.report.arm_table import arm_table
from ntuple.report.forest import Forest
from ntuple.report.game_figure import game_figure
from ntuple.report.outcomes import CHOOSERS, Outcome, ladder_outcome
from ntuple.report.page import ExampleGame, LeafTraining, Page, StoredProtocol
from ntuple.report.provenance import cost_facts, lineage_table, run_facts, stage_table
from ntuple.report.result_tables import caveats, result_tables, study_tables
from ntuple.report.table import Column, Row, Table
from ntuple.report.timeline import timeline
from ntuple.report.training_figure import training_curves, training_table
from ntuple.report.viewer.entries import game_entry, pair_entry, seat_names
from ntuple.report.viewer.packs import ShownGame
from ntuple.report.viewer.viewer import Viewer
from ntuple.sources.inputs import renamed, stored_config
from ntuple.sources.leaf_history import (
    generations,
    leaf_that_played,
    origin_steps,
    within_training,
)
from ntuple.sources.leaves import leaf_label
from ntuple.sources.provenance import Provenance, provenance
from ntuple.stages.evaluation import stored
from ntuple.stages.evaluation.evaluate import EXAMPLE_FILE, load_evaluation
from ntuple.stages.evaluation.ladder import stored_ladder
from ntuple.stages.framework.plan import Finished
from ntuple.stages.study.study import PROTOCOL_FILE
from ntuple.statistics.pair_table import HALVES, UNCHANGED
from ntuple.store.ledger import Ledger
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

REPORTED_STAGES = ("study", "run", "evaluate", "train", "neural", "register", "ladder", *CHOOSERS)


@dataclass(frozen=True)
class _NamedLeaf:
    name: str  # for people; a page is sent to others, so it names no folder
    sha256: str
    leaf: Leaf | None  # None: it is no longer at hand


_NO_LEAF = _NamedLeaf("", "", None)  # of a player without one, such as a builder


def gather_page(store: Store, run: Run) -> Page:
    if run.stage not in REPORTED_STAGES:
        raise UserError(
            f"Run {run.id} is a `{run.stage}` run, which has no report. "
            f"Name one of these: {', '.join(REPORTED_STAGES)}."
        )
    result = store.result(run)
    evaluations = [evaluation_row(store, each) for each in _evaluations_of(run, result)]
    leaves = _leaves(store, _leaves_of(run, result, evaluations))
    rows = _rows(result, evaluations, leaves) if evaluations else []
    outcome = _outcome(store, run, evaluations)
    training, generation_rows = _training(store, leaves)
    game = _example(store, evaluations, leaves) if evaluations else None

    protocol, gain = None, result.get("until_decided")
    if run.stage == "study":
        text = store.artifacts(run).read_text(PROTOCOL_FILE)
        rules = migrated(yaml.safe_load(text), "protocol")
        protocol = StoredProtocol(result["protocol_sha256"], text, rules)
        gain = rules["adoption"]["gain"]
    rule = protocol.rule if protocol else ""
    tables = [arm_table(evaluations, leaf_label), *result_tables(rows, rule)] if rows else []
    if protocol:
        names = {row["leaf_as_given"]: row["leaf"] for row in rows}
        tables += [*study_tables(result, names), stage_table(protocol.rules)]
    tables += game.figure.tables if game else []
    tables += [training_table(generation_rows)] if generation_rows else []
    # The tables' lead over the hand leaf would dwarf the arms on a shared axis.
    apart = 1 if result.get("against_hand") else 0
    made = provenance(Ledger(store), run)
    cost = cost_facts(asdict(made.cost), made.arms, made.arms_tried)
    return Page(
        title=run.name[:1].upper() + run.name[1:],
        run=run.id,
        facts=run_facts(run, evaluations, rows) | cost,
        leaves=training,
        tables=[*(outcome.tables if outcome else []), *tables, _lineage(store, made)],
        rows=rows,
        forests=[Forest(part, gain) for part in (rows[:apart], rows[apart:]) if part],
        warnings=result.get("warnings", []),
        caveats=caveats(rows),
        protocol=protocol,
        game=game,
        outcome=outcome,
    )


def _outcome(store: Store, run: Run, evaluations: list[Row]) -> Outcome | None:
    if run.stage == "ladder":
        return ladder_outcome(_without_folders(stored_ladder(store, run)))
    return CHOOSERS[run.stage](store.result(run), evaluations[0]) if run.stage in CHOOSERS else None


def _without_folders(ladder: Row) -> Row:
    """Entrants that would then have one name are told apart by their places."""
    typed = [row["name"] for row in ladder["rows"]]
    short = [PurePath(name).name if name.startswith(("/", "~", "../")) else name for name in typed]
    names = {
        name: own if short.count(own) == 1 else f"{own} (#{place})"
        for place, (name, own) in enumerate(zip(typed, short, strict=True), 1)
        if own != name
    }
    return dict(renamed(ladder, names))


def _evaluations_of(run: Run, result: Row) -> list[str]:
    if run.stage == "study":
        return [each for row in result["rows"] for each in row["runs"]]
    if run.stage == "run":
        between_leaves = (result["against_hand"], result.get("net_against_tables"))
        return [each for each in (*between_leaves, *result["comparisons"]) if each]
    if run.stage == "improve":
        gates = (each["gate"] for each in result["rounds"])
        return [result["against_init"], *filter(None, gates)]
    if run.stage in ("tune", "sweep"):
        return [result["confirmation"]]
    return [run.id] if run.stage == "evaluate" else []


def evaluation_row(store: Store, reference: str) -> Row:
    run = store.finished(reference)
    config = stored_config(store, run)
    return {
        **asdict(load_evaluation(Finished(store, run))),
        "leaf": config["leaf"],
        "config": config,
    }


def _leaves_of(run: Run, result: Row, evaluations: list[Row]) -> dict[str, str]:
    """The checksum of each, by reference."""
    if run.stage in ("run", "train", "neural", "register"):
        played = {each["leaf"]: each["setup"]["leaf"] for each in evaluations}
        return {result.get("leaf", run.id): result["sha256"], **played}
    roles = {"leaf": "leaf", "control_leaf": "control leaf"}
    found = {e["config"][key]: e["setup"][role] for e in evaluations for key, role in roles.items()}
    return {reference: sha256 for reference, sha256 in found.items() if reference}


def _leaves(store: Store, checksums: dict[str, str]) -> dict[str, _NamedLeaf]:
    names = {each: leaf_label(each) for each in checksums}
    leaves = {}
    for reference, sha256 in checksums.items():
        name = names[reference]
        if list(names.values()).count(name) > 1:
            name += f" ({sha256[:8]})"
        leaves[reference] = _NamedLeaf(name, sha256, leaf_that_played(store, reference, sha256))
    return leaves


def _rows(result: Row, evaluations: list[Row], leaves: dict[str, _NamedLeaf]) -> list[Row]:
    """Those of one leaf and lineup together, and otherwise in the order given."""
    by_run = {each["run"]: each for each in evaluations}
    groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in result.get("rows", evaluations):
        config = (by_run[row["runs"][0]] if "runs" in row else row)["config"]
        about = {
            "leaf": leaves.get(config["leaf"], _NO_LEAF).name,
            "leaf_as_given": row["leaf"],
            "others": config["lineup"]["others"][: config["rules"]["players"] - len(HALVES)],
            "luck_subtracted": config["luck"],
        }
        groups[row["leaf"], row["lineup"]].append({**row, **about})
    return [row for group in groups.values() for row in group]


def _training(store: Store, leaves: dict[str, _NamedLeaf]) -> tuple[list[LeafTraining], list[Row]]:
    """Each leaf's curves, and the generations of all."""
    shown: list[LeafTraining] = []
    all_rows: list[Row] = []
    for reference, named in leaves.items():
        rows, along = (
            generations(store, origin_steps(named.leaf)),
            Column("generation", "Generation"),
        )
        all_rows += [{**row, "leaf": named.name} for row in rows]
        # The figures of another kind of learner, such as the tables behind a net, are not its own.
        if rows:
            *_, rows = (list(alike) for _, alike in groupby(rows, itemgetter("stage")))
        if len(rows) == 1 and (shards := list(within_training(store, rows[0]["run"]))):
            rows, along = shards, Column("shards", "Shards learned")
        leaf = named.leaf
        curves = (
            training_curves(rows, along, leaf.rules.players)
            if isinstance(leaf, LearnedLeaf)
            else []
        )
        note = "Its file carries no figures of its training, and the store has none."
        if reference == "hand":
            note = "The hand leaf is a formula, and was not trained."
        elif named.leaf is None:
            note = "It has been moved, changed or deleted since it played."
        shown.append(LeafTraining(named.name, named.sha256, curves, note))
    return shown, all_rows


def _example(store: Store, evaluations: list[Row], leaves: dict[str, _NamedLeaf]) -> ExampleGame:
    """Of the first evaluation in which a switch changed a move, whatever came of it."""
    chosen = min(
        evaluations,
        key=lambda each: (each["example"]["changed_turn"] == UNCHANGED, each["arm"] == "baseline"),
    )
    artifacts = store.artifacts(store.find(chosen["run"]))
    games = Games.read(artifacts.path(EXAMPLE_FILE))
    example, seats = chosen["example"], games.rules.players
    named = leaves.get(chosen["leaf"], _NO_LEAF)
    slot, rotation = HALVES.index(example["half"]), example["rotation"]
    players, usual = (
        seat_names(each, rotation, chosen["config"]["lineup"]["others"], seats)
        for each in (slot, None)
    )
    figure = game_figure(timeline(games, 0, named.leaf), players, example["changed_turn"])
    shown, title = ShownGame(Hindsight.of(games, 0), players), f"Seed {example['seed']}"
    if example["changed_turn"] == UNCHANGED:
        entry = game_entry(title, shown, named.leaf)
    else:
        block = (example["seed"] - parse_seeds(chosen["seeds"])[0]) // stored.BLOCK_SEEDS
        baseline = Games.read(artifacts.path(stored.baseline_file(block)))
        control = Hindsight.of(baseline, baseline.seed.tolist().index(example["seed"]) + rotation)
        pair = [shown, ShownGame(control, usual)]
        entry = pair_entry(title, pair, (slot + rotation) % seats, named.leaf)
    noun = "game" if example["changed_turn"] == UNCHANGED else "departure"
    viewer = Viewer([entry], noun, named.name if named.leaf else None)
    return ExampleGame(figure, viewer, {**chosen, "leaf": named.name}, chosen["leaf"] != "hand")


def _lineage(store: Store, made: Provenance) -> Table:
    evaluations = (store.find(row.run) for row in made.runs if row.stage == "evaluate")
    played = {
        run.id: f"{store.config(run)['lineup']['name']}, {run.tags[Tag.SEEDS]}"
        for run in evaluations
    }
    return lineage_table(made.runs, made.carried, played)
