import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserType } from 'playwright-core';

const onPath = (...names: string[]): string | undefined =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

const chromiumPath = process.env.CHROMIUM_PATH ?? onPath('chromium', 'chromium-browser', 'google-chrome');
const firefoxPath = process.env.FIREFOX_PATH ?? onPath('firefox-esr', 'firefox');

export const launchChromium = (): Promise<Browser> =>
  chromium.launch({
    executablePath: chromiumPath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });

/**
 * Playwright's usual driver needs its own patched Firefox. This one speaks WebDriver BiDi to a stock one.
 * playwright-core is pinned, because later versions send commands that Firefox 140 ESR lacks.
 */
function launchFirefox(): Promise<Browser> {
  const { _bidiFirefox } = createRequire(import.meta.url)('playwright-core') as { _bidiFirefox: BrowserType };
  return _bidiFirefox.launch({ executablePath: firefoxPath });
}

export const BROWSERS = [
  { name: 'Chromium', path: chromiumPath, launch: launchChromium },
  { name: 'Firefox', path: firefoxPath, launch: launchFirefox },
] as const;
