<HYPOTHESES>
  <H h_id="1"><text>The Alder Town Library reopened.</text></H>
  <H h_id="2"><text>A flood closed the Alder Town Library.</text></H>
  <H h_id="3"><text>Ines Varga hired two assistants.</text></H>
</HYPOTHESES>
