// The page's one way to the server.

// After the token, the address may carry changes from a page at another address.
export const [token, carried] = location.hash.slice(1).split("&carry=");

/**
 * request fails with a message for the instructor.
 * @param {string} path
 * @param {unknown} [body] is posted as JSON
 * @param {boolean} [keepalive] lets the request outlive the page
 * @returns {Promise<Blob>}
 */
export async function request(path, body, keepalive = false) {
  let response, reply;
  try {
    response = await fetch("api/" + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: "Bearer " + token },
      body: body ? JSON.stringify(body) : undefined,
      signal: AbortSignal.timeout(30_000),
      keepalive,
    });
    reply = await response.blob();
  } catch {
    throw new Error("Crib is not answering. Run crib review again, and this page will send what it holds.");
  }
  if (!response.ok) throw new Error((await reply.text()).trim());
  return reply;
}

/**
 * call is request for a reply in JSON.
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export const call = async (path, body) => JSON.parse(await (await request(path, body)).text());

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
