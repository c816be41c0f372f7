"use strict";
// Starts `smemlint lsp` for CUDA files, and again when its settings change.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

async function start(watcher) {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("smemlint");
  client = new LanguageClient(
    "smemlint",
    { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] },
    {
      documentSelector: ["cuda-cpp", "cuda"].map((language) => ({ scheme: "file", language })),
      synchronize: { fileEvents: watcher },
    },
  );
  await client.start();
}

async function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/{.smemlint,compile_commands.json,*.cuh,*.h,*.hpp}");
  const onChange = (event) => event.affectsConfiguration("smemlint") && start(watcher);
  context.subscriptions.push(watcher, vscode.workspace.onDidChangeConfiguration(onChange));
  await start(watcher);
}

module.exports = { activate, deactivate };
