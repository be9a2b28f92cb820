"""Canvas, through canvasapi."""
