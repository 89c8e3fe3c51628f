// Requests to the server.

const TIMEOUT_MS = 8000;
const NO_ANSWER = 'The server does not answer.';

export class ApiError extends Error {
  /** `status` is 0 if no answer came. `body` may be a proxy's own page. */
  constructor(status, body) {
    super(messageIn(body) ?? (status >= 400 && status < 500 ? `It was refused, with status ${status}.` : NO_ANSWER));
    this.status = status;
  }

  /** Whether the same request may work later. */
  get isPassing() {
    return [0, 401, 408, 429].includes(this.status) || this.status >= 500;
  }
}

function messageIn(body) {
  try {
    return JSON.parse(body).error;
  } catch {
    return undefined;
  }
}

/** @returns {Promise<string>} the body of the answer */
export async function request(path, { timeout = TIMEOUT_MS, ...options } = {}) {
  const noAnswer = () => Promise.reject(new ApiError(0));
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(timeout) }).catch(noAnswer);
  const body = await response.text().catch(noAnswer);
  if (!response.ok) throw new ApiError(response.status, body);
  return body;
}

export const requestJson = (path, options) => request(path, options).then(JSON.parse);

/** The content of a job's HTML report. It has escaped all users' text, and our policy lets nothing in it run. */
export async function requestReport(path) {
  const template = document.createElement('template');
  const page = await request(`/api/view/${path}`);
  template.innerHTML = page.slice(page.indexOf('<main'));
  return template.content.querySelector('main') ?? template.content;
}

/** `fetch` cannot tell how far an upload is, so this uses the older interface. */
export function upload(path, file, { onProgress, signal }) {
  const STALL_MS = 30_000;
  const xhr = new XMLHttpRequest();
  let stall;
  const expectProgress = () => {
    clearTimeout(stall);
    stall = setTimeout(() => xhr.abort(), STALL_MS);
  };
  const abort = () => xhr.abort();
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', abort);
    xhr.upload.onprogress = ({ loaded }) => {
      expectProgress();
      onProgress(loaded);
    };
    xhr.onloadend = () => {
      clearTimeout(stall);
      signal.removeEventListener('abort', abort);
      if (xhr.status === 201) resolve();
      else reject(new ApiError(xhr.status, xhr.responseText));
    };
    xhr.open('PUT', `/api/inbox/${path}`);
    xhr.send(file);
    expectProgress();
  });
}
