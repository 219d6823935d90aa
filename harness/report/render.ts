import type { Report } from '../gate/report.js';
import type { TextOptions } from './text.js';

export const FORMATS = ['text', 'json', 'junit', 'github', 'markdown', 'html'] as const;

export type Format = (typeof FORMATS)[number];

/** Only the format that is asked for is loaded. */
export async function renderReport(report: Report, format: Format, options: TextOptions): Promise<string> {
  switch (format) {
    case 'text':
      return (await import('./text.js')).renderText(report, options);
    case 'json':
      return (await import('./json.js')).renderJson(report);
    case 'junit':
      return (await import('./junit.js')).renderJunit(report);
    case 'github':
      return (await import('./github.js')).renderGithub(report);
    case 'markdown':
      return (await import('./markdown.js')).renderMarkdown(report);
    case 'html':
      return (await import('./html/gate-page.js')).renderHtml(report);
  }
}
