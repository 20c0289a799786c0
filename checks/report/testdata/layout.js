// Unfolds the page, and returns its first faults of layout.
(() => {
	const faults = [];
	const all = (selector, within = document) => [...within.querySelectorAll(selector)];
	const box = (e) => e.getBoundingClientRect();
	const report = (what, e) => faults.push(what + ": " + e.outerHTML.slice(0, 200));
	all("details").forEach((e) => (e.open = true));

	if (all("svg").length === 0) faults.push("there is no figure");
	all("math, svg").forEach((e) => box(e).height > 0 || report("has no size", e));
	all("script, a:not([href^='#'], [download][href^='data:'])").forEach((e) => report("is not part of a plain page", e));
	all("a[href^='#']").forEach((e) => document.querySelector(e.hash) || report("leads nowhere", e));

	const page = document.documentElement;
	if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
	for (const e of all("body *:not(math *)")) {
		const own = box(e), frame = box(e.parentElement.closest("svg, .formula, td, th, body"));
		if (own.width > 0 && (own.left < frame.left - 1 || own.right > frame.right + 1)) report("sticks out", e);
		if (e.matches("td, th, p, pre, .formula") && e.scrollWidth > e.clientWidth + 1) report("overflows", e);
	}

	// A label's box is taller than its letters.
	const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
	for (const figure of all("svg")) {
		const labels = all("text", figure).filter((e) => e.textContent.trim()).map((e) => [e, box(e)]);
		labels.forEach(([e, a], i) => {
			const level = [["left", "right"], ["top", "bottom"], a.height], upright = [["top", "bottom"], ["left", "right"], a.width];
			const [along, across, thickness] = e.closest("[transform^=rotate]") ? upright : level;
			const touches = ([, b]) => shared(a, b, ...along) > 0 && shared(a, b, ...across) > thickness / 3;
			if (labels.slice(0, i).some(touches)) report("overprints another label", e);
			if (a.top < box(figure).top - 1 || a.bottom > box(figure).bottom + 1) report("is cut off", e);
		});
	}

	// A number may run over several elements, as its power does. Its first and last characters must share a line.
	for (const block of all("p, li, dd, td, th, pre, h1, h3, figcaption, .formula > code")) {
		const places = [];
		let text = "";
		for (const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
			const node = walker.currentNode;
			if (node.parentElement.closest("math, .index")) continue;
			for (let i = 0; i < node.length; i++) places.push([node, i]);
			text += node.data;
		}
		const characterAt = (index) => {
			const [node, i] = places[index], range = new Range();
			range.setStart(node, i);
			range.setEnd(node, i + 1);
			return box(range);
		};
		for (const number of text.matchAll(/(?:(?<!\w)[−-])?\d+(?:\.\d+)?(?:e[+-]?\d+|×10−?\d+|(?<=10)−\d+)?/g)) {
			const first = characterAt(number.index), last = characterAt(number.index + number[0].length - 1);
			if (last.top > first.top + first.height / 2) faults.push("breaks across lines: " + number[0]);
		}
	}
	return faults.slice(0, 10);
})();
