"""The port's response: an answer when its value is ready, or else an early acknowledgement."""

from amaranth import Module, Mux
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.port import STATUS_BITS, WORD_BITS, Status
from litegf.gateware.gf2m.instruction import issued_signature

# From the responder to the issue stage.
RESPONDER = wiring.Signature(
    {
        "is_free": Out(1),  # it can take a response in this cycle
        "owes_acknowledgement": Out(1),  # for the held instruction, as the response was in use
    }
)


class Responder(wiring.Component):
    """An operation that returns nothing is acknowledged as it arrives, if the response is free."""

    def __init__(self, identity: int, digits: int) -> None:
        self._identity = identity
        super().__init__(
            {
                "acknowledge": In(1),  # a request that returns nothing is being accepted
                "issued": In(issued_signature(digits)),
                "word": In(WORD_BITS),  # of register s
                "running": In(1),  # a program, which borrows the response's register to hold `word`
                "status": In(STATUS_BITS),
                "state": Out(RESPONDER),
                "response": Out(stream.Signature(WORD_BITS)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        held, answers, response = self.issued.held, self.issued.go.answers, self.response
        is_free, owes = self.state.is_free, self.state.owes_acknowledgement
        reads = held.answer.word & ~held.bad_register & ~held.bad_number
        value = (
            Mux(reads | self.running, self.word, 0)
            | Mux(held.answer.identity, self._identity, 0)
            | Mux(held.answer.status, self.status & ~Status.BUSY.value, 0)
        )

        m.d.comb += is_free.eq(~response.valid | response.ready)
        with m.If(is_free):
            m.d.sync += [
                response.valid.eq(answers | owes | self.acknowledge),
                response.payload.eq(Mux(answers | self.running, value, 0)),
                # An answer that leaves as the next request arrives goes first.
                owes.eq(self.acknowledge & self.issued.work.answers),
            ]
        with m.Else():
            m.d.sync += owes.eq(owes | self.acknowledge)
        return m
