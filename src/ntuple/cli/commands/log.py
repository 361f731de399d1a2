from rich.console import Console

from ntuple.cli.command import Command
from ntuple.stages.browse.game_log import GameLog, GameLogConfig, game_log


def _show(log: GameLog, console: Console) -> None:
    written = f"Wrote {log.events:,} events of the game with seed {log.seed} to {log.path}"
    console.out(written if log.path else "\n".join(log.lines))


COMMAND = Command(GameLogConfig, game_log, _show)
