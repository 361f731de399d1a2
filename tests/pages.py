"""What the tests of pages share."""

SMALLEST_TEXT = """() => Math.min(...[...document.body.querySelectorAll("*")]
    .filter(e => e.checkVisibility() && !e.matches("title, option"))
    .filter(e => [...e.childNodes].some(node => node.nodeType == 3 && node.data.trim()))
    .map(e => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a || 1)))"""
"""In pixels on the screen."""
