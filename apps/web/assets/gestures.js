/**
 * Calls `zoom(factor, clientX, clientY)` for a pinch, or the wheel with Ctrl. Calls
 * `drag(event, start, previous)` while one pointer is down, and `drop(event, start)` when it lifts.
 */
function watchGestures(element, { zoom, drag, drop, cancel }) {
  const down = new Map(); // the latest event of each pointer
  let start = null;
  const spread = () => {
    const [a, b] = down.values();
    return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) down.clear();
    down.set(event.pointerId, event);
    start = down.size === 1 ? event : null;
  });
  element.addEventListener("pointermove", (event) => {
    const previous = down.get(event.pointerId);
    if (!previous) return;
    if (event.buttons === 0) return down.clear();
    const before = down.size === 2 ? spread() : 0;
    down.set(event.pointerId, event);
    if (before > 0) {
      const [a, b] = down.values();
      zoom(spread() / before, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
    } else if (start && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > 3) {
      element.setPointerCapture(event.pointerId);
      drag(event, start, previous);
    }
  });
  element.addEventListener("pointerup", (event) => {
    if (down.delete(event.pointerId) && start) drop?.(event, start);
    start = null;
  });
  element.addEventListener("pointercancel", () => {
    down.clear();
    start = null;
    cancel?.();
  });
  const onWheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(2 ** clamp(-event.deltaY / 100, -1, 1), event.clientX, event.clientY);
  };
  element.addEventListener("wheel", onWheel, { passive: false });
}

/** A handler for `keydown` that looks keys up in `actions`, such as "+" or "Shift ArrowLeft". */
const onKeys = (actions) => (event) => {
  const action = (event.shiftKey && actions[`Shift ${event.key}`]) || actions[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
