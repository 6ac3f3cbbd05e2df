import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import WebSocket from 'ws';
import { findFirefox } from '../../.ci/tools.mjs';
import { freePort, running, scratchFolder, until } from './processes.js';

async function profileFor(downloads) {
  const nowhere = await freePort();
  const preferences = {
    'browser.download.folderList': 2,
    'browser.download.dir': downloads,
    'browser.download.alwaysOpenPanel': false,
    // Loopback goes around a proxy, and so nothing else is reached.
    'network.proxy.type': 1,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': nowhere,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': nowhere,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'dom.ipc.processPrelaunch.enabled': false,
  };
  const folder = scratchFolder();
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
  writeFileSync(join(folder, 'user.js'), lines.join('\n'));
  return folder;
}

/** A tab of a stock Firefox, over WebDriver BiDi. Playwright sends commands that Firefox ESR does not know yet. */
export async function startFirefox() {
  const downloads = scratchFolder();
  const words = ['--headless', '--no-remote', '--remote-debugging-port=0', '--profile', await profileFor(downloads)];
  const firefox = running(findFirefox(), words, { env: { HOME: scratchFolder() } });
  const address = () => firefox.output.stderr.match(/listening on (ws:\S+)\s/)?.[1];
  await until(address, 'Firefox');
  const socket = new WebSocket(`${address()}/session`);
  await once(socket, 'open');

  const errors = [];
  let lastId = 0;
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    if (message.id) socket.emit(`reply ${message.id}`, message);
    else if (message.params.type === 'javascript' && message.params.level === 'error') errors.push(message.params.text);
  });
  async function send(method, params) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    const [{ error, message, result }] = await once(socket, `reply ${id}`);
    if (error) throw new Error(`${method}: ${message}`);
    return result;
  }

  await send('session.new', { capabilities: {} });
  await send('session.subscribe', { events: ['log.entryAdded'] });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  await send('browsingContext.setViewport', { context, viewport: { width: 1280, height: 720 } });

  async function evaluate(inPage, argument) {
    const expression = `(async () => JSON.stringify(await (${inPage})(${JSON.stringify(argument)}) ?? null))()`;
    const reply = await send('script.evaluate', { expression, target: { context }, awaitPromise: true });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.text);
    return JSON.parse(reply.result.value);
  }

  /** Clicks the button or menu item with this text, once it is there. */
  async function click(text) {
    const find = () =>
      evaluate((wanted) => {
        const all = [...document.querySelectorAll('button, [role=menuitem]')];
        return all.find(({ textContent }) => textContent.trim() === wanted)?.getBoundingClientRect();
      }, text);
    await until(async () => (await find())?.top > 0, text);
    const { x, y, width, height } = await find();
    const actions = [
      { type: 'pointerMove', x: Math.round(x + width / 2), y: Math.round(y + height / 2) },
      ...['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 })),
    ];
    await send('input.performActions', { context, actions: [{ type: 'pointer', id: 'mouse', actions }] });
  }

  return {
    /** What the pages have thrown and not caught. */
    errors,
    downloads,
    evaluate,
    click,
    goto: (url) => send('browsingContext.navigate', { context, url, wait: 'complete' }),
    reload: () => send('browsingContext.reload', { context, wait: 'complete' }),
    stop() {
      socket.terminate();
      return firefox.stop('SIGKILL');
    },
  };
}
