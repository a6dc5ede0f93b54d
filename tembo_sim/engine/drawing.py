"""A game's pictures."""

from html import escape

from tembo_sim.engine.match import Position


class Drawing:
    def position(self, position: Position) -> str:
        """A whole SVG element. The default lists the facts that a record keeps."""
        facts = position.match.game.notation.state_summary(position)
        lines = ["game over" if position.over else f"seat {position.seat} to move"]
        lines += [f"{name}: {value}" for name, value in facts.items()]
        texts = "".join(f'<text x="10" y="{24 + 20 * row}">{escape(line)}</text>' for row, line in enumerate(lines))
        size = f'viewBox="0 0 480 {20 * len(lines) + 16}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">{texts}</svg>'
