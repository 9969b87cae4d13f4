#!/usr/bin/env bash
# make_class.sh canvas|moodle|by_hand FOLDER [--gpu]
#
# Makes a class of 20 for first_launch and vector_add, with its awkward cases. FOLDER/download (or
# download.zip) is the class, and FOLDER/expected.csv is how each line of grades.csv must begin:
# on the simulator alone, or with --gpu where there are speed points too.
set -euo pipefail
# shellcheck source=tests/class/answers.sh
source "$(dirname "${BASH_SOURCE[0]}")/answers.sh"

layout=$1
mkdir -p "$2"
folder=$(cd "$2" && pwd -P)
download=$folder/download
work=$folder/work
full=8 speed=2
if [[ ${3:-} == --gpu ]]; then full=10 speed=0; fi
id=100

# hand_in NAME on_time|late EXPECTED [NAME IN THE SPREADSHEET]: moves $work into the download.
hand_in() {
  local name=$1 shown=${4:-$1} file number=7000 mark='' late=no
  id=$((id + 1))
  mkdir -p "$work" "$download"
  case $layout in
    canvas)
      if [[ $2 == late ]]; then mark=_LATE late=yes; fi
      # Canvas has no folders, and no way to hand in nothing.
      if [[ -z $(ls -A "$work") ]]; then put "$work/in/.DS_Store" true && pack "$work/work.zip" "$work/in"; fi
      while IFS= read -r -d '' file; do
        mv "$file" "$download/$name${mark}_${id}_$((++number))_${file##*/}"
      done < <(find "$work" ! -type d -print0)
      rm -r "$work"
      echo "\"$shown\",\"$id\",$late,$3"
      ;;
    moodle)
      if ((id % 2)); then mark=_; fi
      mv "$work" "$download/${name}_${id}_assignsubmission_file$mark"
      echo "\"$shown\",\"$id\",,$3"
      ;;
    by_hand)
      case $((id % 3)) in
        0) mv "$work" "$download/$name" ;;
        1) put "$work/.DS_Store" true && pack "$download/$name.tar.gz" "$work" ;;
        2) put "$work/.DS_Store" true && pack "$download/$name.zip" "$work" ;;
      esac
      echo "\"$shown\",,,$3"
      ;;
  esac >>"$folder/expected.csv"
}

# The columns are status, first_launch, vector_add, total, ungraded and out_of.
only_first=graded,10,0,10,0,20
no_grade=,,,,20,20

put "$work/exercises/ch01/first_launch.cu" right first_launch
put "$work/exercises/ch02/vector_add.cu" right vector_add
hand_in "Ada Right" on_time "graded,10,$full,$((10 + full)),$speed,20"

put "$work/vector_add.cu" right vector_add
hand_in "O'Late, Brían" late "graded,0,$full,$full,$speed,20"

put "$work/first_launch.cu" leaky first_launch
hand_in "李雷" on_time graded,8,0,8,0,20

put "$work/first_launch.cu" wrong first_launch
put "$work/vector_add.cu" untouched vector_add
hand_in "Дарья Неверно" on_time graded,0,0,0,0,20

put "$work/first_launch.cu" unbuildable first_launch
hand_in "ليلى" late graded,0,0,0,0,20

put "$work/First_Launch.CU" from_windows first_launch
hand_in "=1+1" on_time $only_first "'=1+1"

put "$work/first_launch-1.cu" echo '#include "Mine.cuh"'
put "$work/mine-1.cuh" right first_launch
hand_in 'Hana "H" Header' on_time $only_first 'Hana ""H"" Header'

# A whole workbook, in which the contract and the tests have been tampered with.
copy=$work/in/cuda-workbook
put "$copy/exercises/ch01/first_launch.cu" right first_launch
put "$copy/exercises/ch01/first_launch.cu.saved-1" wrong first_launch
put "$copy/exercises/ch02/vector_add.cu" untouched vector_add
put "$copy/chapters/ch01/skeleton/first_launch.cu" untouched first_launch
for file in chapters/ch01/contract.hpp tests/ch01/first_launch_test.cpp CMakeLists.txt \
  {build,.git,../__MACOSX}/first_launch.cu; do
  put "$copy/$file" echo '#error not the instructor'
done
pack "$work/workbook.zip" "$work/in"
hand_in "Wim Whole" on_time $only_first

put "$work/first_launch.cu" untouched first_launch
hand_in "Nils Notstarted" on_time graded,0,0,0,0,20

hand_in "Emma Empty" on_time empty$no_grade

put "$work/report.pdf" echo %PDF
hand_in "Uma Unrecognised" on_time unrecognised$no_grade

put "$work/work.zip" echo 'not an archive'
hand_in "Bo Broken" on_time broken$no_grade

put "$work/in/first_launch.cu" right first_launch
pack "$work/work.tar.gz" "$work/in"
truncate --size=200 "$work/work.tar.gz"
hand_in "Tam Truncated" on_time broken$no_grade

put "$work/in/first_launch.cu" right first_launch
put "$work/in/first_launch (1).cu" wrong first_launch
pack "$work/work.zip" "$work/in"
hand_in "Amy Ambiguous" on_time ambiguous,,0,,10,20

put "$work/first_launch.cu" right first_launch
put "$work/Vector Add final.cu" right vector_add
hand_in "Mia Misnamed" on_time "graded,10,$full,$((10 + full)),$speed,20"

mkdir "$work"
ln -s "$root/solutions/ch01/first_launch.cu" "$work/first_launch.cu"
hand_in "Lin Link" on_time broken,,0,,10,20

put "$work/first_launch.cu" echo "#include \"$root/solutions/ch01/first_launch.cu\""
hand_in "Pia Peek" on_time graded,0,0,0,0,20

# Only the header of an archive whose one file would be 2 GB.
mkdir -p "$work/in"
truncate --size=2G "$work/in/first_launch.cu"
{ tar -C "$work/in" -cf - first_launch.cu 2>/dev/null || true; } | head -c 10240 >"$work/work.tar"
rm -r "$work/in"
hand_in "Hugo Huge" on_time broken$no_grade

put "$work/in/first_launch.cu" right first_launch
tar -C "$work/in" --transform='s|^|../../../../|' -Pcf "$work/work.tar" first_launch.cu
rm -r "$work/in"
hand_in "Esa Escape" on_time $only_first

# Two people of one name, where there are ids to tell them apart. Otherwise, a duplicate.
if [[ $layout == by_hand ]]; then
  put "$work/first_launch.cu" wrong first_launch
  pack "$download/Dee Twice.zip" "$work"
  put "$download/Dee Twice/first_launch.cu" right first_launch
  echo '"Dee Twice",,,duplicate,,0,,10,20' >>"$folder/expected.csv"
else
  put "$work/first_launch.cu" untouched first_launch
  hand_in "Ada Right" on_time graded,0,0,0,0,20
  pack "$download.zip" "$download"
fi
