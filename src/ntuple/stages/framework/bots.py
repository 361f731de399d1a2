"""What changes for a run in which a bot plays that is not ours."""

from dataclasses import replace
from typing import Any

from ntuple.configs.bots import bots_in
from ntuple.configs.schema import parse
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.rules import Rules
from ntuple.stages.framework.plan import Plan
from ntuple.stages.framework.session import Session


def with_bots(session: Session, plan: Plan) -> tuple[Session, Plan]:
    """Refuses a bot that cannot play, or that is not as pure as it says."""
    config = plan.config.model_dump(mode="json")
    if not (files := list(bots_in(config))):
        return session, plan
    # Few runs need these, and they are slow to import.
    from ntuple.executors.processes import ProcessExecutor
    from ntuple.sources.players import PlayerFile, PlayerSource

    rules, contents = parse(Rules, config.get("rules", {})), dict(plan.contents)
    for file in files:
        bot: Any = PlayerSource.of(parse(PlayerFile, file), None, None, {}).player
        bot.check_rules(rules)
        if bot.identity() not in contents and not session.dry_run:
            contents[bot.identity()] = bot.decisive(rules)
        plan = replace(plan, repeats=plan.repeats and bot.pure)
        if file["kind"] == "python" and isinstance(session.executor, ThreadExecutor):
            session = replace(session, executor=ProcessExecutor(session.executor.workers))
    return session, replace(plan, contents=contents)
