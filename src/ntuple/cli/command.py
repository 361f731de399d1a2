from ntuple.stages.framework.command import Command as Command
