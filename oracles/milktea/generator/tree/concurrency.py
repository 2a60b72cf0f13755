"""`async` and threads. These nodes are put into a finished program, so they are neither checked nor run."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.tree.control import ForRange
from phasediff_oracles.milktea.generator.tree.functions import Function
from phasediff_oracles.milktea.generator.tree.nodes import PUBLIC, Block, Expr, Level, Stmt


class AsyncFunction(Function):
    def render(self) -> list[str]:
        header, *body = super().render()
        return [header.replace(PUBLIC, f"{PUBLIC}async ", 1), *body]


class Await(Expr):
    task: Expr

    @property
    def level(self) -> int:
        return Level.PREFIX

    def __str__(self) -> str:
        return f"await {self.task}"


class ParallelFor(Stmt):
    loop: ForRange

    def render(self) -> list[str]:
        header, *body = self.loop.but(body=self.loop.body.but(on_one_line=False)).lines
        return [f"parallel {header}", *body]


class ParallelBlock(Stmt):
    body: Block

    def render(self) -> list[str]:
        return self.body.under("parallel")


class Detached(Stmt):
    handle: str
    call: Expr

    def render(self) -> list[str]:
        return [f"let {self.handle} = detach {self.call}", f"gather {self.handle}"]
