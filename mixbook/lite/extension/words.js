// What the extension says to students, in the notebook's language.

const path = new URLSearchParams(location.search).get("path") ?? "";

// The list of files, and a notebook that was renamed, keep the language last used.
export const language =
  path.match(/-(en|ko)\b/)?.[1] ?? localStorage.getItem("mixbook-language") ?? "en";
localStorage.setItem("mixbook-language", language);

const en = {
  openElsewhere:
    "This notebook is open in another tab. Carry on there, or close that tab and it will open here.",
  saved: (time) => `Last saved: ${time}`,
  notSaved: "Not saved yet",
  howToResume:
    "Your work is saved in this browser only. To carry on at another computer, press Download " +
    "here and Resume from file there.",
  resume: "Resume from file",
  notANotebook: (name) => `${name} is not a notebook (.ipynb). Nothing was changed.`,
  uploaded: (name) => `Your file is saved as ${name}.`,
  open: "Open",
  kept:
    "The version that was here before is kept as a backup. To go back to it, open it, press " +
    "Download, and then press Resume from file here:",
  dismiss: "Close",
  newAssignment:
    "This assignment has been corrected since you began. Take the new version: your answers " +
    "and your own cells go with you, and this one is kept as a backup.",
  newLab: "There is a new version of this lab. If you take it, this one is kept as a backup.",
  take: "Take the new version",
  taken: "This is the new version. Choose Run ▸ Run All Cells to run it.",
  stopTitle: "Stop the running cell?",
  stopBody:
    "In the browser, a cell is stopped by restarting Python. Your code is kept. Variables are " +
    "not, so run the cells again from the top afterwards.",
  keepRunning: "Keep running",
  restart: "Stop and restart",
  runSetup:
    "Run the setup cell first. It is the folded cell near the top, and is needed each time " +
    "Python starts. Run ▸ Run All Cells runs it too.",
  runAbove: (name) =>
    `${name} is defined in a cell above, which has not been run since Python started. ` +
    "Run that cell first, or choose Run ▸ Run All Cells.",
  writeHere: "Your answer. Double-click to write, and press Shift+Enter to see it typeset.",
};

const ko = {
  openElsewhere:
    "이 노트북은 다른 탭에 열려 있다. 그 탭에서 계속하면 되고, 그 탭을 닫으면 여기에서 열린다.",
  saved: (time) => `마지막 저장: ${time}`,
  notSaved: "아직 저장되지 않음",
  howToResume:
    "작성한 내용은 이 브라우저에만 저장된다. 다른 컴퓨터에서 계속하려면 여기에서 ‘다운로드’를, " +
    "그 컴퓨터에서 ‘파일에서 이어 하기’를 누른다.",
  resume: "파일에서 이어 하기",
  notANotebook: (name) => `${name} 파일은 노트북(.ipynb)이 아니다. 아무것도 바꾸지 않았다.`,
  uploaded: (name) => `올린 파일을 ${name} 이름으로 저장했다.`,
  open: "열기",
  kept:
    "이전 내용은 백업으로 남겨 두었다. 되돌리려면 백업을 열어 ‘다운로드’를 누른 뒤, 여기에서 " +
    "‘파일에서 이어 하기’를 누른다:",
  dismiss: "닫기",
  newAssignment:
    "풀기 시작한 뒤에 과제가 수정되었다. 새 버전을 받으면 작성한 답과 직접 만든 셀은 그대로 " +
    "옮겨지고, 지금 노트북은 백업으로 남는다.",
  newLab: "이 실습의 새 버전이 나왔다. 새 버전을 받으면 지금 노트북은 백업으로 남는다.",
  take: "새 버전 받기",
  taken: "새 버전을 받았다. ‘실행 ▸ 모든 셀 실행’을 골라 다시 실행해 보자.",
  stopTitle: "실행 중인 셀 멈추기",
  stopBody:
    "브라우저에서는 파이썬을 다시 시작해야 셀이 멈춘다. 코드는 그대로 남지만 변수는 사라지므로, " +
    "멈춘 뒤에는 맨 위의 셀부터 다시 실행한다.",
  keepRunning: "계속 실행",
  restart: "멈추고 다시 시작",
  runSetup:
    "준비 셀을 먼저 실행해야 한다. 위쪽에 접혀 있는 셀이며, 파이썬을 새로 시작할 때마다 필요하다. " +
    "‘실행 ▸ 모든 셀 실행’을 골라도 된다.",
  runAbove: (name) =>
    `${name}의 정의는 위쪽 셀에 있는데, 파이썬을 시작한 뒤로 그 셀을 실행하지 않았다. ` +
    "그 셀을 먼저 실행하거나 ‘실행 ▸ 모든 셀 실행’을 고른다.",
  writeHere: "답을 쓰는 칸이다. 두 번 눌러 작성하고, Shift+Enter로 결과를 확인한다.",
};

export const words = { en, ko }[language];
