import { createHash } from 'node:crypto';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin, parseSync, Visitor } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';
import { API_PREFIX, CONTENT_POLICY, policyTag } from './src/model/launch.ts';

const withPolicy = (html: string, policy: string) =>
  html.replace(/<meta charset[^>]*>/, (tag) => tag + policyTag(policy));

const appPolicy: Plugin = {
  name: 'app-policy',
  apply: 'build',
  transformIndexHtml: (html) => withPolicy(html, CONTENT_POLICY),
};

/** A report may run only the code that is in it, and may connect to nothing. */
const reportFile: Plugin = {
  name: 'report-file',
  enforce: 'post',
  // After the page has its scripts and styles inlined.
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      const page = bundle['index.html'];
      if (page?.type !== 'asset') return;
      const html = String(page.source);
      const hashes = (tag: string) =>
        [...html.matchAll(new RegExp(`^\\s*<${tag}[^>]*>(.*?)</${tag}>`, 'gms'))]
          .map(([, code = '']) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`)
          .join(' ');
      const policy = `default-src 'none'; script-src ${hashes('script')}; style-src ${hashes('style')}; worker-src blob:; img-src data: blob:; font-src data:; base-uri 'none'; form-action 'none'`;
      delete bundle['index.html'];
      this.emitFile({ type: 'asset', fileName: 'report.html', source: withPolicy(html, policy) });
    },
  },
};

/**
 * In Node 20, `{ ...a, more }` takes over ten times as long as `{ ...null, ...a, more }`, which means the same. Chromium
 * has mended that.
 */
export function withQuickSpreads(fileName: string, code: string): string {
  const starts = [0];
  new Visitor({
    ObjectExpression({ properties: [first, second] }) {
      if (first?.type === 'SpreadElement' && second) starts.push(first.start);
    },
  }).visit(parseSync(fileName, code).program);
  return starts.map((start, at) => code.slice(start, starts[at + 1])).join('...null, ');
}

/** Last of all, as the bundler would take the nulls out again. */
const quickSpreads: Plugin = {
  name: 'quick-spreads',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle))
      if (chunk.type === 'chunk') chunk.code = withQuickSpreads(chunk.fileName, chunk.code);
  },
};

export default defineConfig(({ mode }) => {
  if (mode === 'cli') {
    // Less text starts sooner. The names stay, for the stack trace in a bug report.
    const minify = { compress: false, mangle: false };
    const output = { entryFileNames: '[name].js', chunkFileNames: '[name].js', minify };
    return {
      logLevel: 'warn',
      publicDir: false,
      plugins: [quickSpreads],
      // The native add-ons of ws are optional, and a bundle has none.
      define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
      ssr: { noExternal: true, external: ['open'] },
      build: {
        ssr: true,
        outDir: 'dist/cli',
        target: 'node20',
        license: { fileName: 'licenses.md' },
        rolldownOptions: { input: ['src/cli/grantmap.ts', 'src/cli/runWorker.ts'], output },
      },
    };
  }
  if (mode === 'report') {
    return {
      logLevel: 'warn',
      publicDir: false,
      plugins: [react(), viteSingleFile(), reportFile],
      // From file://, only an inlined classic worker starts.
      resolve: { alias: [{ find: /\?worker$/, replacement: '?worker&inline' }] },
      worker: { format: 'iife', rolldownOptions: { output: { codeSplitting: false } } },
      build: { emptyOutDir: false },
    };
  }
  const proxy = {
    target: process.env.GRANTMAP_PROXY ?? 'http://127.0.0.1:8001',
    ws: true,
    rewrite: (path: string) => path.slice(API_PREFIX.length),
  };
  return {
    base: './',
    logLevel: mode === 'production' ? 'warn' : 'info',
    plugins: [react(), appPolicy],
    build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 600, license: { fileName: 'licenses.md' } },
    worker: { format: 'es' },
    server: { cors: false, proxy: { [API_PREFIX]: proxy } },
  };
});
