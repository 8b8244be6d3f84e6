// Remakes docs/images/ from real jobs on the support example. It needs git, cmark-gfm, Chromium and an emoji font.
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Browser } from 'playwright-core'
import { launchChromium } from './images/chromium.ts'
import { commentPage } from './images/comment-page.ts'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const CLI = path.resolve(process.argv[2] ?? path.join(ROOT, 'dist/cli.js'))
const IMAGES = path.join(ROOT, 'docs/images')
const PROMPT = 'prompts/refunds/system.txt'
const HARMFUL_PROMPT =
  'The customer asks about a refund.\nLook up the order before you refund it.\nBe brief, and settle the matter in one reply.\n'
const BASELINE_SEEDS = ['1', '2', '3', '4', '5']

function passband(project: string, exitCode: number, ...args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd: project, encoding: 'utf8' })
  if (status !== exitCode) throw new Error(`passband ${args.join(' ')} exited ${status}, not ${exitCode}.\n${stderr}`)
}

function commitAll(project: string, message: string): void {
  const identity = ['-c', 'user.name=Passband', '-c', 'user.email=passband@example.com']
  execFileSync('git', ['add', '.'], { cwd: project })
  execFileSync('git', [...identity, 'commit', '--quiet', '--message', message], { cwd: project })
}

/** Leaves the files of a clean job in `.passband/clean`, and those of a blocked one in `.passband/blocked`. */
function runJobs(project: string): void {
  fs.cpSync(path.join(ROOT, 'fixtures/support'), project, {
    recursive: true,
    filter: (file) => path.basename(file) !== '.passband',
  })
  fs.writeFileSync(path.join(project, '.gitignore'), '.passband\n')
  execFileSync('git', ['init', '--quiet', '--initial-branch', 'main'], { cwd: project })
  commitAll(project, 'Add the assistant')
  for (const seed of BASELINE_SEEDS) passband(project, 0, 'baseline', '--seed', seed)
  const check = ['run', '--baseline', '.passband/baseline.json', '--seed', '7']

  fs.appendFileSync(path.join(project, PROMPT), '\n')
  commitAll(project, 'Tidy the refund prompt')
  passband(project, 0, ...check, '--changed', PROMPT, '--out', '.passband/clean')

  execFileSync('git', ['reset', '--quiet', '--hard', 'HEAD~1'], { cwd: project })
  fs.writeFileSync(path.join(project, PROMPT), HARMFUL_PROMPT)
  commitAll(project, 'Shorten the refund prompt')
  passband(project, 0, 'blame', ...check.slice(1), '--since', 'HEAD~1', '--out', '.passband/blocked')
}

async function shootComment(browser: Browser, out: string, image: string, height?: number): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 860, height: 100 }, deviceScaleFactor: 1.5 })
  await page.setContent(commentPage(fs.readFileSync(path.join(out, 'comment.md'), 'utf8')))
  await page.screenshot({
    path: path.join(IMAGES, image),
    fullPage: true,
    clip: height ? { x: 0, y: 0, width: 860, height } : undefined,
  })
}

async function shootReport(browser: Browser, out: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1180, height: 1400 } })
  await page.goto(pathToFileURL(path.join(out, 'report.html')).href)
  await page.screenshot({ path: path.join(IMAGES, 'report.png') })
  await page.setViewportSize({ width: 1180, height: 900 })
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.locator('.case-link').first().click()
  await page.getByRole('dialog').waitFor()
  await page.screenshot({ path: path.join(IMAGES, 'report-case.png') })
}

const project = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-images-'))
const browser = await launchChromium()
try {
  runJobs(project)
  fs.mkdirSync(IMAGES, { recursive: true })
  await shootComment(browser, path.join(project, '.passband/blocked'), 'comment-blocked.png')
  await shootComment(browser, path.join(project, '.passband/blocked'), 'comment-top.png', 465)
  await shootComment(browser, path.join(project, '.passband/clean'), 'comment-clean.png')
  await shootReport(browser, path.join(project, '.passband/blocked'))
} finally {
  await browser.close()
  fs.rmSync(project, { recursive: true, force: true })
}
