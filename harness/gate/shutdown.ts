type Close = () => Promise<void>;

const open = new Set<Close>();

/** Remembers something that must not outlive the process. The function returned closes it, at most once. */
export function closeOnShutdown(close: Close): Close {
  let closed: Promise<void> | undefined;
  const closeOnce: Close = () => (closed ??= close().finally(() => open.delete(closeOnce)));
  open.add(closeOnce);
  return closeOnce;
}

/** Closes every engine and worker that is still open. */
export async function shutDown(): Promise<void> {
  await Promise.allSettled([...open].map((close) => close()));
}
