/** For a promise that is awaited later or not at all: a rejection in the meantime must not end the process. */
export function mayReject<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
